package catalog_test

import (
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func insertSKUs(t *testing.T, db *database.DB, skus ...string) {
	t.Helper()
	rows := make([]map[string]any, len(skus))
	for i, sku := range skus {
		rows[i] = map[string]any{"sku": sku, "name": "Tea", "price": 1, "currency": "CNY"}
	}
	testserver.Must(t, db.Table("shelflife_products").Create(rows).Error)
}

func TestEveryCapitalMatchesItsSmallLetter(t *testing.T) {
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		var stored, asked []string
		for letter := range unicode.MaxRune {
			small := unicode.ToLower(letter)
			// MySQL is asked for a letter that it does not know only in its two usual cases.
			if small != letter && (db.IsSQLite() || unicode.ToUpper(small) == letter) {
				code := strconv.Itoa(int(letter))
				stored = append(stored, "u"+code+string(letter), "l"+code+string(small))
				asked = append(asked, "U"+code+string(small), "L"+code+string(letter))
			}
		}
		insertSKUs(t, db, stored...)
		found, err := catalog.NewStore(db).MatchSKUs(t.Context(), asked)
		testserver.Must(t, err)
		for i, sku := range asked {
			if len(found[sku]) != 1 || found[sku][0].SKU != stored[i] {
				t.Errorf("%+q finds %d products, want %+q", sku, len(found[sku]), stored[i])
			}
		}
	})
}

func TestSKUsInMixedCaseBeyondASCII(t *testing.T) {
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		store, long := catalog.NewStore(db), strings.Repeat("Чай", 21)
		insertSKUs(t, db, "ЧАЙ-1", "İzmir-Köln", long)
		for asked, want := range map[string]string{"чАй-1": "ЧАЙ-1", "izmir-KÖLN": "İzmir-Köln", strings.ToUpper(long): long, "чай-": "", "izmir-koln": ""} {
			if got, _ := store.GetBySKU(t.Context(), asked); got.SKU != want {
				t.Errorf("%q finds %q, want %q", asked, got.SKU, want)
			}
		}
		for _, search := range []string{"чай-", "ЧАЙ-"} {
			if count, err := store.Count(t.Context(), catalog.Filter{Search: search}); count != 1 {
				t.Errorf("a search for %q finds %d, %v", search, count, err)
			}
		}
	})
}
