package sheet

import (
	"context"
	"io"
	"iter"
	"strconv"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet/table"
)

// exported are an export's columns. The long ones come last.
var exported = []table.Column{
	{Name: string(RoleID), Numeric: true},
	{Name: string(RoleSKU), Width: 18},
	{Name: string(RoleName), Width: 40},
	{Name: string(RolePrice), Numeric: true, Width: 12},
	{Name: string(RoleCurrency), Width: 10},
	{Name: string(RoleFloorPrice), Numeric: true, Width: 12},
	{Name: string(RoleCampaignTag), Width: 16},
	{Name: string(RoleWeight), Numeric: true},
	{Name: string(RoleFlashSale), Width: 11},
	{Name: string(RoleStatus), Width: 11},
	{Name: string(RoleDescription), Width: 50},
	{Name: string(RoleAttributes), Width: 50},
}

// A batch's export has these two columns more. An import passes over them.
const (
	priceBeforeColumn = "price_before_batch"
	priceAfterColumn  = "price_in_batch"
)

// Exporter writes products as they are stored now, with no sale applied, so
// that importing the file changes nothing.
type Exporter struct {
	products *catalog.Store
	batches  *batch.Store
	gate     gate
}

// NewExporter returns an Exporter of these products and batches.
func NewExporter(products *catalog.Store, batches *batch.Store) *Exporter {
	return &Exporter{products: products, batches: batches, gate: newGate()}
}

// Products writes the products that match, and returns their number.
func (ex *Exporter) Products(ctx context.Context, to io.Writer, format table.Format, filter catalog.Filter) (int, error) {
	if format == table.XLSX {
		count, err := ex.products.Count(ctx, filter)
		if err == nil {
			err = table.CheckWorkbookRows(count)
		}
		if err != nil {
			return 0, err
		}
	}
	return ex.write(ctx, to, format, exported, func(yield func([]string, error) bool) {
		for listing, err := range ex.products.All(ctx, filter) {
			if !yield(cellsOf(listing.Product), err) {
				return
			}
		}
	})
}

// Batch writes the products that a batch changes, with the price that each had
// before and the one that the batch gives it, and returns their number.
func (ex *Exporter) Batch(ctx context.Context, to io.Writer, format table.Format, batchID int64) (int, error) {
	if _, err := ex.batches.Get(ctx, batchID); err != nil {
		return 0, err
	}
	columns := append(exported[:len(exported):len(exported)],
		table.Column{Name: priceBeforeColumn, Numeric: true, Width: 19}, table.Column{Name: priceAfterColumn, Numeric: true, Width: 16})
	return ex.write(ctx, to, format, columns, func(yield func([]string, error) bool) {
		for rows, err := range chunks(ex.batches.AllRows(ctx, batchID, batch.RowFilter{Outcomes: batch.Effective()})) {
			var lines [][]string
			if err == nil {
				lines, err = ex.batchLines(ctx, rows)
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

func (ex *Exporter) batchLines(ctx context.Context, rows []batch.Row) ([][]string, error) {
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
		lines[i] = append(cellsOf(listing.Product), before, row.New.PriceText())
	}
	return lines, err
}

// chunks groups rows, so that their products can be read together.
func chunks(rows iter.Seq2[batch.Row, error]) iter.Seq2[[]batch.Row, error] {
	const size = 500
	return func(yield func([]batch.Row, error) bool) {
		var chunk []batch.Row
		for row, err := range rows {
			if chunk = append(chunk, row); err != nil || len(chunk) == size {
				if !yield(chunk, err) {
					return
				}
				chunk = chunk[:0]
			}
		}
		yield(chunk, nil)
	}
}

func (ex *Exporter) write(ctx context.Context, to io.Writer, format table.Format, columns []table.Column, lines iter.Seq2[[]string, error]) (count int, err error) {
	leave, err := ex.gate.enter(ctx)
	if err != nil {
		return 0, err
	}
	defer leave()
	writer, err := table.NewWriter(to, format, columns)
	if err != nil {
		return 0, err
	}
	defer writer.Close()
	for cells, err := range lines {
		if err == nil {
			err = writer.Write(cells)
		}
		if err != nil {
			return count, err
		}
		count++
	}
	return count, writer.Finish()
}

func cellsOf(product catalog.Product) []string {
	cells, unset := make([]string, len(exported)), product.Unset()
	for i, column := range exported {
		role := Role(column.Name)
		switch text := product.Text(role.Field()); {
		case role == RoleID && product.ID != 0:
			cells[i] = strconv.FormatInt(product.ID, 10)
		case unset.Has(role.Field()):
		case role.Field().Is(catalog.Money) && twoWays.MatchString(text):
			cells[i] = text + "0" // 1.250 dinars could be read as 1,250; 1.2500 cannot
		default:
			cells[i] = text
		}
	}
	return cells
}
