package i18n_test

import (
	"testing"
	"testing/fstest"

	"github.com/shelflife/shelflife/internal/i18n"
)

func TestPrinter(t *testing.T) {
	catalog, err := i18n.Load(fstest.MapFS{
		"en/a.toml": {Data: []byte(`"%d rows" = "%d row"` + "\n" + `"%s rows by %s" = "%s row by %s"`)},
		"zh/a.toml": {Data: []byte(`"%s rows by %s" = "%[2]s 的 %[1]s 行"`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	english, chinese := catalog.Printer(i18n.English), catalog.Printer(i18n.Chinese)
	for _, c := range []struct{ got, want string }{
		{english.Sprintf("%d rows", 1), "1 row"},
		{english.Sprintf("%d rows", 10000), "10,000 rows"},
		{english.Say(i18n.Say("%s rows by %s", "1", "50%d")), "1 row by 50%d"},
		{english.Say(i18n.Say("%s rows by %s", "2", "erp")), "2 rows by erp"},
		{chinese.Say(i18n.Say("%s rows by %s", "1", "erp")), "erp 的 1 行"},
		{chinese.Sprintf("not translated"), "not translated"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestAChoiceOfLanguageBeatsTheBrowsers(t *testing.T) {
	for want, preferences := range map[i18n.Lang][]string{
		i18n.English: {"en", "zh-CN,zh;q=0.9"},
		i18n.Chinese: {"", "zh-CN,zh;q=0.9,en;q=0.8"},
	} {
		if got := i18n.Match(preferences...); got != want {
			t.Errorf("Match(%q) = %s, want %s", preferences, got, want)
		}
	}
}
