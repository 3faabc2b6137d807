package main

import (
	"os"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestLinkCheckShowsWhatWouldChange(t *testing.T) {
	t.Parallel()
	dir, table := t.TempDir(), apptest.NewShopTable(t, testserver.MariaDBURL(t), 4)
	table.Exec("UPDATE goods SET price_fen = NULL WHERE id = 4")
	testserver.Must(t, os.WriteFile(dir+"/old.csv", []byte("id,sku,name,price,currency\n1,G-1,Mug,11.00,CNY\n"), 0o600))
	output(t, shelflife(t, dir, "import", "--upsert", "old.csv"))
	wantAll := func(said string, texts ...string) {
		t.Helper()
		for _, text := range texts {
			if !strings.Contains(said, text) {
				t.Errorf("it lacks %q:\n%s", text, said)
			}
		}
	}

	for range 2 { // the first changes nothing
		wantAll(output(t, shelflife(t, dir, "link", "check", table.LinkFile)),
			"The table owns: sku, name, currency, attributes.brand", "Attributes are public",
			`id 2: sku "G-2", name "Goods 2", price "10.00", currency "CNY", attributes {"brand":"Acme"}`,
			"To create: 2", `name "Mug" → "Goods 1"`, "Refused: 1\n  id 4: price: This is NULL", `price "11.00" → "10.00"`)
	}
	wantAll(output(t, shelflife(t, dir, "doctor", "--link", table.LinkFile)), "The server accepts the UPDATE")
	wantAll(output(t, shelflife(t, dir, "link", "remove")), "no link")

	table.Exec("ALTER TABLE goods DROP brand")
	for _, args := range [][]string{{"link", "check", table.LinkFile}, {"doctor", "--link", table.LinkFile}, onFreePorts(t, "--link", table.LinkFile)} {
		process := testserver.StartProcess(t, shelflife(t, dir, args...))
		if code := process.Wait(t); code != 1 {
			t.Errorf("%v: exit code %d", args, code)
		}
		wantAll(process.Output(), "link.toml: read: ", "'brand'")
	}
}
