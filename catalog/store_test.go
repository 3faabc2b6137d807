package catalog_test

import (
	"context"
	"slices"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

func insertBySQL(t *testing.T, db *database.DB, id int64, sku, name string) {
	t.Helper()
	testserver.Must(t, db.Exec("INSERT INTO shelflife_products (id, sku, name, price, currency) VALUES (?, ?, ?, 100, 'CNY')", id, sku, name).Error)
}

func idsOf(listings []catalog.Listing) []int64 {
	var ids []int64
	for _, listing := range listings {
		ids = append(ids, listing.ID)
	}
	return ids
}

func TestSeedFillsOnlyAnEmptyCatalogue(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		store := catalog.NewStore(db)
		testserver.Must(t, store.Seed(t.Context(), 510, nil))
		if err := store.Seed(t.Context(), 1, nil); !problem.HasCode(err, catalog.CodeNotEmpty) {
			t.Errorf("second seed: %v", err)
		}
		var id int64
		for listing, err := range store.All(t.Context(), catalog.Filter{}) {
			testserver.Must(t, err)
			if id++; listing.ID != id || listing.Values != catalog.Sample(id) || listing.Version != 1 {
				t.Fatalf("product %d is %+v", id, listing)
			}
		}
		if creations, err := store.Creations(t.Context()); id != 510 || creations != 1 || err != nil {
			t.Errorf("%d products, %d creations, %v", id, creations, err)
		}
	})
}

func TestSKUsIgnoreCaseAndNothingElse(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		for i, sku := range []string{"Mug-1", "416242", "416242-L", "0017", "ÉTÉ", "ETE", "货号"} {
			insertBySQL(t, db, int64(i+1), sku, "name")
		}
		// With a deadline, the query takes the form that carries it to the server.
		ctx, cancel := context.WithTimeout(t.Context(), testserver.Patience)
		defer cancel()
		for sku, want := range map[string]int64{" mUG-1 ": 1, "416242": 2, "17": 0, "ÉTÉ": 5, "ete": 6, "货号": 7, "\xff": 0, "😀": 0} {
			got, err := catalog.NewStore(db).GetBySKU(ctx, sku)
			if got.ID != want || (err != nil && !problem.HasCode(err, "product_not_found")) {
				t.Errorf("%q finds %d, %v; want %d", sku, got.ID, err, want)
			}
		}
	})
}

func TestSearchTakesTextAsText(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		for i, name := range []string{"50% off", "500 ml", "a_b", "axb", "Big <script> mug", "陶瓷马克杯", `back\slash!`} {
			insertBySQL(t, db, int64(i+1), "S-"+string(rune('a'+i)), name)
		}
		for filter, want := range map[catalog.Filter][]int64{
			{Search: "50%"}:                      {1},
			{Search: "_", Anywhere: true}:        {3},
			{Search: "big"}:                      {5},
			{Search: "mug"}:                      nil,
			{Search: "<SCRIPT>", Anywhere: true}: {5},
			{Search: "马克", Anywhere: true}:       {6},
			{Search: `\slash!`, Anywhere: true}:  {7},
			{Search: "s-B"}:                      {2},
			{Search: "4"}:                        {4},
			{Search: "5", Status: "withdrawn"}:   nil,
		} {
			page, err := catalog.NewStore(db).List(t.Context(), catalog.Query{Filter: filter, Limit: 10})
			if got := idsOf(page.Products); err != nil || !slices.Equal(got, want) || page.Total != len(want) {
				t.Errorf("%+v finds %v of %d, %v; want %v", filter, got, page.Total, err, want)
			}
		}
	})
}

func TestPagesCoverEachProductOnceInOrder(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		store := catalog.NewStore(db)
		testserver.Must(t, store.Seed(t.Context(), 45, nil))
		var all []catalog.Listing
		for offset := 0; offset < 60; offset += 20 {
			page, err := store.List(t.Context(), catalog.Query{Sort: catalog.SortWeight, Descending: true, Offset: offset, Limit: 20})
			if err != nil || page.Total != 45 || page.More {
				t.Fatalf("total %d, more %t, %v", page.Total, page.More, err)
			}
			all = append(all, page.Products...)
		}
		if !slices.IsSortedFunc(all, func(a, b catalog.Listing) int { return b.Weight - a.Weight }) {
			t.Error("not in order of falling weight")
		}
		if distinct := slices.Compact(slices.Sorted(slices.Values(idsOf(all)))); len(all) != 45 || len(distinct) != 45 {
			t.Errorf("%d rows, %d distinct", len(all), len(distinct))
		}
	})
}

func TestASearchSortsAndPagesAcrossItsWaysOfMatching(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		store := catalog.NewStore(db)
		for i, p := range [][2]string{{"7-a", "zebra"}, {"x", "7 up"}, {"7-b", "7 seas"}, {"y", "other"}, {"7-c", "Yak"}, {"7-d", "apple"}, {"z", "by id"}} {
			insertBySQL(t, db, int64(i+1), p[0], p[1])
		}
		testserver.Must(t, db.Exec("UPDATE shelflife_products SET status = 'withdrawn' WHERE id = 6").Error)
		filter := catalog.Filter{Search: "7", Status: catalog.OnSale}
		var got []int64
		for offset := 0; offset < 6; offset += 2 {
			page, err := store.List(t.Context(), catalog.Query{Filter: filter, Sort: catalog.SortName, Offset: offset, Limit: 2})
			if got = append(got, idsOf(page.Products)...); err != nil || page.Total != 5 {
				t.Fatalf("total %d, %v", page.Total, err)
			}
		}
		bySKU, err := store.List(t.Context(), catalog.Query{Filter: filter, Sort: catalog.SortSKU, Descending: true, Limit: 3})
		if got := idsOf(bySKU.Products); err != nil || !slices.Equal(got, []int64{7, 2, 5}) {
			t.Errorf("by falling SKU: %v, %v", got, err)
		}
		if count, err := store.Count(t.Context(), filter); !slices.Equal(got, []int64{3, 2, 7, 5, 1}) || count != 5 || err != nil {
			t.Errorf("listed %v, counted %d, %v", got, count, err)
		}
	})
}

func TestAListStopsCountingFarAhead(t *testing.T) {
	t.Parallel()
	db := testserver.MariaDB(t)
	store := catalog.NewStore(db)
	testserver.Must(t, store.Seed(t.Context(), 101, nil))
	testserver.Must(t, db.Exec(`INSERT INTO shelflife_products (sku, name, price, currency)
		SELECT CONCAT('X-', a.id, '-', b.id), 'Copy', a.id * b.id, 'CNY' FROM shelflife_products a, shelflife_products b`).Error)
	for _, filter := range []catalog.Filter{{Search: "x-"}, {Search: "x-", Anywhere: true}} {
		first, err := store.List(t.Context(), catalog.Query{Filter: filter, Sort: catalog.SortPrice, Descending: true, Limit: 1})
		if err != nil || first.Total != catalog.CountAhead || !first.More || first.Products[0].SKU != "X-101-101" {
			t.Errorf("the first page is %+v, %v", first, err)
		}
		last, err := store.List(t.Context(), catalog.Query{Filter: filter, Sort: catalog.SortPrice, Descending: true, Offset: 10_200, Limit: 50})
		if err != nil || last.Total != 101*101 || last.More || len(last.Products) != 1 || last.Products[0].SKU != "X-1-1" {
			t.Errorf("the last page is %+v, %v", last, err)
		}
	}
}
