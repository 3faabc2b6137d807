package locales_test

import (
	"maps"
	"testing"

	"github.com/shelflife/shelflife/internal/i18n"
)

func TestEveryStoredTextHasOneCode(t *testing.T) {
	found, codes := readSource(t), readKeys(t, i18n.CodeFiles, "codes/*.toml")
	if len(found.stored) < 100 {
		t.Fatalf("found only %d stored texts: the search is broken", len(found.stored))
	}
	for text, pkg := range found.stored {
		if i18n.Say(i18n.Text(text)).Code() == "" {
			t.Errorf("%s may store a text that has no line in internal/i18n/codes: %q", pkg, text)
		}
	}
	for code, text := range codes {
		if other := i18n.Say(i18n.Text(text)).Code(); string(other) != code {
			t.Errorf("%s and %s have the same text", code, other)
		}
	}
	for code, pkg := range found.codes {
		if found.stored[codes[code]] == "" {
			t.Errorf("%s refers to the code %s, which nothing stores", pkg, code)
		}
	}
}

// That each code's text has its Chinese is checked with all the other texts.
func TestEveryTextThatWasStoredWithoutACodeStillResolves(t *testing.T) {
	codes := readKeys(t, i18n.CodeFiles, "codes/*.toml")
	for code, stored := range readKeys(t, i18n.CodeFiles, "uncoded.toml") {
		switch text, known := codes[code]; {
		case !known:
			t.Errorf("the code %s is gone, but stored rows need it for %q", code, stored)
		case !maps.Equal(verbs(text), verbs(stored)):
			t.Errorf("%s takes other arguments than the stored %q: keep it, and add a code", code, stored)
		}
	}
}
