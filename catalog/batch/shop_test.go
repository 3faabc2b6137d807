package batch_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

// A shop is a catalogue and its batches, for one test.
type shop struct {
	*batch.Store
	t        testing.TB
	db       *database.DB
	products *catalog.Store
	settings settings.Settings
}

var (
	ada       = batch.Spec{Actor: "ada", Source: batch.FromAPI}
	grace     = batch.Spec{Actor: "grace", Source: batch.FromForm}
	confirmed = batch.Options{Confirm: true}
)

func newShop(t testing.TB, db *database.DB) *shop {
	s := &shop{t: t, db: db, products: catalog.NewStore(db), settings: settings.Defaults()}
	s.Store = batch.NewStore(db, func() settings.Settings { return s.settings }, testserver.Logger(t))
	t.Cleanup(func() { s.Close(context.Background()) })
	return s
}

// eachShop runs test on both databases, with products A, B and C, ids 1 to 3,
// each at 10.00 CNY.
func eachShop(t *testing.T, test func(t *testing.T, s *shop)) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		s := newShop(t, db)
		s.submit(with(batch.Create), named(0, "A"), named(0, "B"), named(0, "C"))
		test(t, s)
	})
}

func with(mode batch.Mode) batch.Spec {
	spec := ada
	spec.Mode, spec.Currency = mode, "CNY"
	return spec
}

func named(id int64, sku string) batch.Item {
	return batch.Item{ID: id, SKU: sku, Set: catalog.Patch{catalog.FieldName: "Product " + sku, catalog.FieldPrice: "10"}}
}

func price(sku, text string) batch.Item { return set(sku, catalog.FieldPrice, text) }

func set(sku string, field catalog.Fields, text string) batch.Item {
	return batch.Item{SKU: sku, Set: catalog.Patch{field: text}}
}

func (s *shop) must(b batch.Batch, err error) batch.Batch {
	s.t.Helper()
	testserver.Must(s.t, err)
	return b
}

func (s *shop) stage(spec batch.Spec, items ...batch.Item) batch.Batch {
	s.t.Helper()
	return s.must(s.Stage(s.t.Context(), spec, batch.ItemsOf(items...)))
}

func (s *shop) submit(spec batch.Spec, items ...batch.Item) batch.Batch {
	s.t.Helper()
	return s.must(s.Submit(s.t.Context(), spec, confirmed, items...))
}

func (s *shop) apply(draft batch.Batch, options batch.Options) batch.Batch {
	s.t.Helper()
	return s.must(s.Apply(s.t.Context(), draft.ID, options))
}

func (s *shop) undo(done batch.Batch) batch.Batch {
	s.t.Helper()
	return s.apply(s.must(s.StageUndo(s.t.Context(), ada, done.ID)), batch.Options{})
}

func (s *shop) product(sku string) catalog.Listing {
	s.t.Helper()
	listing, err := s.products.GetBySKU(s.t.Context(), sku)
	testserver.Must(s.t, err)
	return listing
}

func (s *shop) all() []catalog.Listing {
	s.t.Helper()
	var listings []catalog.Listing
	for listing, err := range s.products.All(s.t.Context(), catalog.Filter{}) {
		testserver.Must(s.t, err)
		listings = append(listings, listing)
	}
	return listings
}

func (s *shop) rows(b batch.Batch) []batch.Row {
	s.t.Helper()
	rows, err := s.Rows(s.t.Context(), b.ID, batch.RowFilter{}, 0, 1000)
	testserver.Must(s.t, err)
	return rows
}

// wantProducts checks the whole catalogue, each product as "SKU price vN", with
// the price that is in force now.
func (s *shop) wantProducts(want ...string) {
	s.t.Helper()
	var got []string
	for _, listing := range s.all() {
		values, _ := listing.At(s.db.Now())
		got = append(got, fmt.Sprintf("%s %s v%d", listing.SKU, values.PriceText(), listing.Version))
	}
	if !slices.Equal(got, want) {
		s.t.Fatalf("products are %q, want %q", got, want)
	}
}

// wantRows checks each row's outcome, followed by the codes of its problems.
func (s *shop) wantRows(b batch.Batch, want ...string) {
	s.t.Helper()
	var got []string
	for _, row := range s.rows(b) {
		words := []string{string(row.Outcome)}
		for _, p := range row.Problems {
			words = append(words, p.Code)
		}
		got = append(got, strings.Join(words, " "))
	}
	if !slices.Equal(got, want) {
		s.t.Fatalf("rows are %q, want %q", got, want)
	}
}

// wantProblem checks how the first problem of the row at an index begins.
func (s *shop) wantProblem(b batch.Batch, index int, start string) {
	s.t.Helper()
	if got := s.rows(b)[index].Problems[0].Error(); !strings.HasPrefix(got, start) {
		s.t.Errorf("the problem is %q, want %q…", got, start)
	}
}

// refusedWith returns a check on the results of a call.
func (s *shop) refusedWith(code string) func(batch.Batch, error) {
	return func(_ batch.Batch, err error) {
		s.t.Helper()
		if !problem.HasCode(err, code) {
			s.t.Fatalf("got error %v, want %s", err, code)
		}
	}
}
