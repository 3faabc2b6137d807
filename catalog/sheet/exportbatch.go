package sheet

import (
	"context"
	"io"
	"iter"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet/table"
)

// A batch's export has these two columns more. An import passes over them.
const (
	priceBeforeColumn = "price_before_batch"
	priceAfterColumn  = "price_in_batch"
)

// Batch writes the products that a batch changes, with the price that each had
// before and the one that the batch gives it, and returns their number.
func (ex *Exporter) Batch(ctx context.Context, to io.Writer, format table.Format, batchID int64) (int, error) {
	if _, err := ex.batches.Get(ctx, batchID); err != nil {
		return 0, err
	}
	added, err := ex.addedFields(ctx)
	if err != nil {
		return 0, err
	}
	columns := columnsOf(added,
		table.Column{Name: priceBeforeColumn, Numeric: true, Width: 19}, table.Column{Name: priceAfterColumn, Numeric: true, Width: 16})
	return ex.write(ctx, to, format, columns, func(yield func([]string, error) bool) {
		for rows, err := range chunks(ex.batches.AllRows(ctx, batchID, batch.RowFilter{Outcomes: batch.Effective()})) {
			var lines [][]string
			if err == nil {
				lines, err = ex.batchLines(ctx, rows, added)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for _, cells := range lines {
				if !yield(cells, nil) {
					return
				}
			}
		}
	})
}

func (ex *Exporter) batchLines(ctx context.Context, rows []batch.Row, added addedFields) ([][]string, error) {
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.ProductID
	}
	stored, err := ex.products.ByIDs(ctx, ids)
	lines := make([][]string, len(rows))
	for i, row := range rows {
		listing, exists := stored[row.ProductID]
		if !exists { // a draft has yet to create it
			listing.Product = catalog.Product{ID: row.ProductID, Values: row.New}
		}
		before := ""
		if row.Outcome == batch.Changed {
			before = row.Old.PriceText()
		}
		lines[i] = cellsOf(listing.Product, added, before, row.New.PriceText())
	}
	return lines, err
}

// chunks groups rows, so that their products can be read together.
func chunks(rows iter.Seq2[batch.Row, error]) iter.Seq2[[]batch.Row, error] {
	return func(yield func([]batch.Row, error) bool) {
		var chunk []batch.Row
		for row, err := range rows {
			if chunk = append(chunk, row); err != nil || len(chunk) == productsPerQuery {
				if !yield(chunk, err) {
					return
				}
				chunk = chunk[:0]
			}
		}
		yield(chunk, nil)
	}
}
