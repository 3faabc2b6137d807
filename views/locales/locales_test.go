package locales_test

import (
	"go/constant"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"golang.org/x/tools/go/packages"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/views/locales"
)

const module = "github.com/shelflife/shelflife"

func TestEveryTextIsTranslatedAndEveryTranslationUsed(t *testing.T) {
	texts := textsInSource(t)
	if len(texts) < 100 {
		t.Fatalf("found only %d texts: the search is broken", len(texts))
	}
	var faults []string
	for _, lang := range []i18n.Lang{i18n.English, i18n.Chinese} {
		translations, err := i18n.Entries(locales.Files, lang)
		testserver.Must(t, err)
		for text, translation := range translations {
			if texts[text] == "" {
				faults = append(faults, "unused in "+string(lang)+": "+strconv.Quote(text))
			}
			// A singular may leave its number out: "one product".
			if got := verbs(translation); !maps.Equal(got, verbs(text)) && (lang != i18n.English || len(got) > 0) {
				faults = append(faults, "other verbs in "+string(lang)+": "+strconv.Quote(text))
			}
		}
		for text, where := range texts {
			if lang != i18n.English && translations[text] == "" {
				faults = append(faults, "missing from "+where+": "+strconv.Quote(text))
			}
		}
	}
	if slices.Sort(faults); len(faults) > 0 {
		t.Error("\n" + strings.Join(faults, "\n"))
	}
}

func TestNoTextIsTranslatedTwice(t *testing.T) {
	for _, lang := range []string{"en", "zh"} {
		names, err := fs.Glob(locales.Files, lang+"/*.toml")
		testserver.Must(t, err)
		first := map[string]string{}
		for _, name := range names {
			var entries map[string]string
			_, err := toml.DecodeFS(locales.Files, name, &entries)
			testserver.Must(t, err)
			for text := range entries {
				if first[text] != "" {
					t.Errorf("%q is in %s and in %s", text, first[text], name)
				}
				first[text] = name
			}
		}
	}
}

// textsInSource maps each constant of type i18n.Text to a package that has it.
func textsInSource(t *testing.T) map[string]string {
	t.Helper()
	mode := packages.NeedName | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedSyntax
	loaded, err := packages.Load(&packages.Config{Mode: mode}, module+"/cmd/...", module+"/catalog/...",
		module+"/internal/...", module+"/monitor/...", module+"/views/...", module+"/web/...")
	testserver.Must(t, err)
	if packages.PrintErrors(loaded) > 0 {
		t.FailNow()
	}
	texts := map[string]string{}
	for _, pkg := range loaded {
		for _, value := range pkg.TypesInfo.Types {
			if value.Value != nil && value.Type.String() == module+"/internal/i18n.Text" {
				texts[constant.StringVal(value.Value)] = strings.TrimPrefix(pkg.PkgPath, module+"/")
			}
		}
	}
	// These have no words: no text at all, and users' text passed through.
	delete(texts, "")
	delete(texts, "%s")
	return texts
}

var verb = regexp.MustCompile(`%(?:\.\d+)?(?:\[(\d+)\])?([a-z%])`)

// verbs maps each argument's position to the verb that prints it.
func verbs(format string) map[int]string {
	found, next := map[int]string{}, 1
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[2] == "%" {
			continue
		}
		if match[1] != "" {
			next, _ = strconv.Atoi(match[1])
		}
		found[next] = match[2]
		next++
	}
	return found
}
