package detail

import (
	"errors"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

// mug has a sale from noon to one, and another from one with no end.
func mug() catalog.Listing {
	one := noon.Add(time.Hour)
	return catalog.Listing{
		Product: catalog.Product{ID: 123, Version: 7, UpdatedAt: noon.Add(-4 * time.Hour), Values: catalog.Values{
			SKU: "MUG-0017", Name: "Stoneware mug", Description: "Two\nlines", Price: 1999, Currency: "CNY", FloorPrice: 500,
			CampaignTag: "winter", Weight: 5, Attributes: "{\n\"images\": [\"a.jpg\"]}",
		}},
		Offers: []catalog.Offer{
			{Period: catalog.Period{StartsAt: noon, EndsAt: &one}, Sets: catalog.FieldPrice, Price: 1500},
			{Period: catalog.Period{StartsAt: one}, Sets: catalog.FieldFlashSale, FlashSale: true},
		},
	}
}

type fataler interface{ Fatal(args ...any) }

// cached returns a listing as it comes back from Redis, and the size of its entry.
func cached(t fataler, listing catalog.Listing) (*Product, int) {
	product, err := Render(listing)
	if err != nil {
		t.Fatal(err)
	}
	data, _ := codec{}.Encode(product)
	if product, err = (codec{}).Decode(data); err != nil {
		t.Fatal(err)
	}
	return product, len(data)
}

func body(page *Page) string {
	var text strings.Builder
	_, _ = page.WriteTo(&text)
	return text.String()
}

func TestEachMomentGetsItsOwnTermsAndNoOthers(t *testing.T) {
	product, _ := cached(t, mug())
	etags := map[string]bool{}
	for at, terms := range map[time.Duration]string{
		-time.Microsecond: `"price":"19.99","currency":"CNY","campaign_tag":"winter","weight":5,"flash_sale":false`,
		0:                 `"price":"15.00","currency":"CNY","regular_price":"19.99","sale_ends_at":"2026-12-25T13:00:00Z","campaign_tag":"winter","weight":5,"flash_sale":false`,
		time.Hour:         `"price":"19.99","currency":"CNY","regular_price":"19.99","sale_ends_at":null,"campaign_tag":"winter","weight":5,"flash_sale":true`,
	} {
		want := `{"id":123,"sku":"MUG-0017","name":"Stoneware mug","description":"Two\nlines",` + terms +
			`,"attributes":{"images":["a.jpg"]},"version":7,"updated_at":"2026-12-25T08:00:00Z"}`
		page := product.At(noon.Add(at))
		if body(page) != want || page.Len() != len(want) {
			t.Errorf("at noon%+v:\n got %s\nwant %s", at, body(page), want)
		}
		etags[page.ETag] = true
	}
	if len(etags) != 3 {
		t.Errorf("three bodies have the ETags %v", etags)
	}
}

func TestAnyTextSurvivesTheCache(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		listing := mug()
		listing.Name, listing.CampaignTag = rapid.String().Draw(t, "name"), rapid.String().Draw(t, "tag")
		product, _ := cached(t, listing)
		got, err := product.At(noon).Document()
		if err != nil || got.Name != listing.Name || got.CampaignTag != listing.CampaignTag || got.RegularPrice != "19.99" {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestASaleAddsLittleToAnEntry(t *testing.T) {
	listing := mug()
	listing.Attributes = `{"text":"` + strings.Repeat("x", 60_000) + `"}`
	if _, size := cached(t, listing); size > 61_000 {
		t.Errorf("60 KB and two sales take %d bytes", size)
	}
}

func TestDecodeRefusesOtherData(t *testing.T) {
	for _, data := range []string{"", "{}", "a\nb\nc", "a\nb\nc d\n1 2 e", "a\nb\nc d\nnoon 0 e f"} {
		if _, err := (codec{}).Decode([]byte(data)); err == nil {
			t.Errorf("%q was accepted", data)
		}
	}
}

func TestLoadTellsMissingWithdrawnAndDamagedApart(t *testing.T) {
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		testserver.Must(t, catalog.NewStore(db).Seed(t.Context(), 3, nil))
		testserver.Must(t, db.Exec("UPDATE shelflife_products SET status = 'withdrawn', version = 5 WHERE id = 2").Error)
		testserver.Must(t, db.Exec("UPDATE shelflife_products SET attributes = '{oops' WHERE id = 3").Error)
		source, err := NewSource(t.Context(), db)
		testserver.Must(t, err)

		rows, err := source.Load(t.Context(), []int64{1, 2, 3, 4})
		testserver.Must(t, err)
		if len(rows) != 3 || rows[1].Value == nil || rows[2] != (Row{Version: 5, Withdrawn: true}) || !errors.Is(rows[3].Err, ErrUnservable) {
			t.Errorf("got %+v", rows)
		}
	})
}

func TestACopyOfTheDatabaseIsAnotherOwner(t *testing.T) {
	t.Parallel()
	original, staging := testserver.MariaDB(t), testserver.MariaDB(t)
	for _, db := range []*database.DB{original, staging} {
		testserver.Must(t, db.Exec("UPDATE shelflife_installation SET token = 'from one dump'").Error)
	}
	fresh := testserver.OpenDatabase(t, database.Config{DataDir: t.TempDir()}) // SQLite gives copies of one file
	owners := map[string]bool{}
	for _, db := range []*database.DB{original, original, staging, testserver.SQLite(t), fresh} {
		source, err := NewSource(t.Context(), db)
		testserver.Must(t, err)
		owners[source.Owner] = true
	}
	if len(owners) != 4 {
		t.Errorf("four databases have the owners %v", owners)
	}
}
