package e2e

import (
	"testing"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

// eachLanguage runs a walk through the console in English and in Chinese.
func eachLanguage(t *testing.T, walk func(t *testing.T, lang i18n.Lang)) {
	t.Helper()
	for _, lang := range []i18n.Lang{i18n.English, i18n.Chinese} {
		t.Run(string(lang), func(t *testing.T) {
			t.Parallel()
			walk(t, lang)
		})
	}
}
