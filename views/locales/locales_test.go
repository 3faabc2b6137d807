package locales_test

import (
	"cmp"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/views/locales"
)

func TestEveryTextIsTranslatedAndEveryTranslationUsed(t *testing.T) {
	texts := maps.Clone(readSource(t).texts)
	// Stored rows may have a text that the source no longer does.
	for code, text := range readKeys(t, i18n.CodeFiles, "codes/*.toml") {
		texts[text] = cmp.Or(texts[text], "the stored text "+code+" (if it was reworded, update internal/i18n/codes)")
	}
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
	readKeys(t, locales.Files, "en/*.toml")
	readKeys(t, locales.Files, "zh/*.toml")
}

// readKeys merges TOML files, of which no two may have the same key.
func readKeys(t *testing.T, files fs.FS, pattern string) map[string]string {
	t.Helper()
	names, err := fs.Glob(files, pattern)
	testserver.Must(t, err)
	all, first := map[string]string{}, map[string]string{}
	for _, name := range names {
		var entries map[string]string
		_, err := toml.DecodeFS(files, name, &entries)
		testserver.Must(t, err)
		for key, value := range entries {
			if first[key] != "" {
				t.Errorf("%q is in %s and in %s", key, first[key], name)
			}
			all[key], first[key] = value, name
		}
	}
	return all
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
