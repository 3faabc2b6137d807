package batch

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/shelflife/shelflife/internal/problem"
)

const (
	// maxHints keeps a sheet of unknown numbers from costing twenty lookups a row.
	maxHints        = 200
	maxPaddedLength = 20
)

// hintLeadingZeros tells of a product whose SKU differs from an unmatched number
// only in leading zeros, which spreadsheets drop. It never takes it for a match.
func (st *stager) hintLeadingZeros(ctx context.Context, rows []Row) error {
	suspects := map[string][]*Row{}
	for i := range rows {
		row := &rows[i]
		digits := strings.TrimLeft(row.New.SKU, "0")
		if row.Outcome != Unmatched || row.Problems[0].Field != "sku" || st.hints == maxHints ||
			digits == "" || strings.Trim(digits, "0123456789") != "" {
			continue
		}
		st.hints++
		for padded := digits; len(padded) <= maxPaddedLength; padded = "0" + padded {
			suspects[padded] = append(suspects[padded], row)
		}
	}
	found, err := st.store.products.BySKUs(ctx, slices.Collect(maps.Keys(suspects)))
	for _, sku := range slices.Sorted(maps.Keys(found)) {
		for _, row := range suspects[sku] {
			row.fail(problem.Invalid(codeUnmatched,
				"No product has the SKU “%s”, but one has “%s”. Spreadsheets drop leading zeros: format the column as text.", row.New.SKU, sku).On("sku"))
		}
	}
	return err
}
