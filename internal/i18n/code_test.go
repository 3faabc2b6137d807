package i18n

import (
	"encoding/json"
	"testing"
	"testing/fstest"
)

func TestAStoredPhraseFollowsARewording(t *testing.T) {
	table, err := loadCodes(fstest.MapFS{
		"codes/users.toml": {Data: []byte(`user_removed = "%s has gone"`)},
		"uncoded.toml":     {Data: []byte(`user_removed = "Removed %s"`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		stored storedPhrase
		want   string
	}{
		"from before codes":    {storedPhrase{Text: "Removed %s"}, "ann has gone"},
		"an earlier wording":   {storedPhrase{Code: "user_removed", Text: "Deleted %s"}, "ann has gone"},
		"from a later release": {storedPhrase{Code: "user_locked", Text: "Locked %s"}, "Locked ann"},
	} {
		c.stored.Args = []string{"ann"}
		if got := table.resolve(c.stored).String(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAPhraseIsStoredWithItsCodeAndItsText(t *testing.T) {
	var phrase Phrase
	if err := json.Unmarshal([]byte(`{"code":"user_removed","text":"Deleted %s","args":["ann"]}`), &phrase); err != nil {
		t.Fatal(err)
	}
	text := codes().texts["user_removed"]
	got, err := json.Marshal(phrase)
	if want := `{"code":"user_removed","text":"` + string(text) + `","args":["ann"]}`; err != nil || text == "" || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
