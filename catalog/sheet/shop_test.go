package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

type shop struct {
	products *catalog.Store
	batches  *batch.Store
	importer *sheet.Importer
	exporter *sheet.Exporter
}

func openShop(t testing.TB, db *database.DB) shop {
	t.Helper()
	s := shop{products: catalog.NewStore(db), batches: batch.NewStore(db, settings.Defaults, testserver.Logger(t))}
	s.importer, s.exporter = sheet.NewImporter(s.products, s.batches), sheet.NewExporter(s.products, s.batches)
	return s
}

var (
	upsert = sheet.Choices{Purpose: sheet.Upsert}
	byTest = batch.Spec{Actor: "test"}
)

// stocked returns a shop that has these products, all at 10.00 yuan, with ids from 1.
func stocked(t *testing.T, db *database.DB, skus ...string) shop {
	t.Helper()
	s := openShop(t, db)
	lines := []string{"sku,name,price,currency"}
	for _, sku := range skus {
		lines = append(lines, sku+",Mug,10,CNY")
	}
	s.apply(t, strings.Join(lines, "\n"), upsert)
	return s
}

func (s shop) stage(t *testing.T, file string, choices sheet.Choices) batch.Batch {
	t.Helper()
	draft, _, err := s.importer.Stage(t.Context(), strings.NewReader(file), choices, byTest)
	testserver.Must(t, err)
	return draft
}

func (s shop) apply(t *testing.T, file string, choices sheet.Choices) batch.Batch {
	t.Helper()
	applied, err := s.batches.Apply(t.Context(), s.stage(t, file, choices).ID, batch.Options{Confirm: true})
	testserver.Must(t, err)
	return applied
}

func (s shop) get(t *testing.T, sku string) catalog.Listing {
	t.Helper()
	listing, err := s.products.GetBySKU(t.Context(), sku)
	testserver.Must(t, err)
	return listing
}

// preview returns each row of a draft as "line SKU result", where the result is
// the changes, an outcome, or a problem's code.
func (s shop) preview(t *testing.T, draft batch.Batch) []string {
	t.Helper()
	var rows []string
	for row, err := range s.batches.AllRows(t.Context(), draft.ID, batch.RowFilter{}) {
		testserver.Must(t, err)
		result := []string{string(row.Outcome)}
		if row.Problems != nil {
			result = []string{row.Problems[0].Code}
		} else if row.Outcome == batch.Changed {
			result = nil
			for field := range row.Fields.Each() {
				result = append(result, row.New.Text(field))
			}
		}
		rows = append(rows, fmt.Sprintf("%d %s %s", row.Line, row.New.SKU, strings.Join(result, " ")))
	}
	return rows
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
