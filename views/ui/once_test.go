package ui_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// repeatable matches the opening tags of the forms that may be sent twice.
var repeatable = regexp.MustCompile(strings.Join([]string{
	`action="/(sign-in|sign-out|language)"`,          // these set a cookie
	`action="/(products/rule|imports)"|id="columns"`, // these lead to a preview, and change nothing
	`id="apply"`, // a batch is applied only once
}, "|"))

func TestEveryFormThatChangesSomethingHoldsOnce(t *testing.T) {
	files, err := filepath.Glob("../*/*.templ")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no templates: %v", err)
	}
	forms := regexp.MustCompile(`(?s)(<form\b[^>]*method="post"[^>]*>).*?</form>`)
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, form := range forms.FindAllStringSubmatch(string(source), -1) {
			if !strings.Contains(form[0], "Once()") && !repeatable.MatchString(form[1]) {
				t.Errorf("%s: add @ui.Once() to %s", file, form[1])
			}
		}
	}
}
