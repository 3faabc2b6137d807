package sheet

import (
	"context"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet/table"
)

// exported are an export's columns for a product's values. The long ones come last.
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

// addedFields are those that the first release lacked.
type addedFields struct {
	builtIn  catalog.Fields
	declared catalog.DeclaredFields
}

// addedFields leaves out what ctx may not read.
func (ex *Exporter) addedFields(ctx context.Context) (addedFields, error) {
	declared, err := ex.products.DeclaredFields(ctx)
	return addedFields{catalog.Readable(ctx) &^ catalog.AllFields, declared}, err
}

// columnsOf returns the exported columns, then more, the version and the added
// fields. In that order, scripts find each column where it was.
func columnsOf(added addedFields, more ...table.Column) []table.Column {
	columns := slices.Concat(exported, more, []table.Column{{Name: string(RoleVersion), Numeric: true}})
	for field := range added.builtIn.Each() {
		columns = append(columns, table.Column{Name: field.String(), Numeric: field.Is(catalog.Money | catalog.Integer), Width: 12})
	}
	for _, field := range added.declared {
		columns = append(columns, table.Column{Name: field.Name(), Width: 20}) // as text, a number keeps its spelling
	}
	return columns
}

const productsPerQuery = 500

// Exporter writes products as they are stored now, with no sale applied, so
// that importing the file changes only what has been edited in it.
type Exporter struct {
	products *catalog.Store
	batches  *batch.Store
	slots    slots
}

// NewExporter returns an Exporter of these products and batches.
func NewExporter(products *catalog.Store, batches *batch.Store) *Exporter {
	return &Exporter{products: products, batches: batches, slots: newSlots()}
}

// Products writes the products that match, and returns their number.
func (ex *Exporter) Products(ctx context.Context, to io.Writer, format table.Format, filter catalog.Filter) (int, error) {
	return ex.Selection(ctx, to, format, batch.Selection{Filter: &filter})
}

// Selection writes the selected products by rising id, and returns their number.
func (ex *Exporter) Selection(ctx context.Context, to io.Writer, format table.Format, selection batch.Selection) (int, error) {
	ids, err := ex.selectedIDs(ctx, selection)
	if err == nil && format == table.XLSX {
		err = table.CheckWorkbookRows(len(ids))
	}
	if err != nil {
		return 0, err
	}
	added, err := ex.addedFields(ctx)
	if err != nil {
		return 0, err
	}
	return ex.write(ctx, to, format, columnsOf(added), func(yield func([]string, error) bool) {
		for chunk := range slices.Chunk(ids, productsPerQuery) {
			found, err := ex.products.ByIDs(ctx, chunk)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, id := range chunk {
				if listing, ok := found[id]; ok && !yield(cellsOf(listing.Product, added), nil) {
					return
				}
			}
		}
	})
}

func (ex *Exporter) selectedIDs(ctx context.Context, selection batch.Selection) ([]int64, error) {
	if selection.Filter == nil {
		return slices.Compact(slices.Sorted(slices.Values(selection.IDs))), nil
	}
	ids, err := ex.products.IDs(ctx, *selection.Filter, -1)
	except := slices.Sorted(slices.Values(selection.Except))
	return slices.DeleteFunc(ids, func(id int64) bool {
		_, excepted := slices.BinarySearch(except, id)
		return excepted
	}), err
}

func (ex *Exporter) write(ctx context.Context, to io.Writer, format table.Format, columns []table.Column, lines iter.Seq2[[]string, error]) (count int, err error) {
	release, err := ex.slots.acquire(ctx)
	if err != nil {
		return 0, err
	}
	defer release()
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

// cellsOf returns a product's cells for columnsOf.
func cellsOf(product catalog.Product, added addedFields, more ...string) []string {
	unset := product.Unset()
	cell := func(field catalog.Fields) string {
		switch text := product.Text(field); {
		case unset.Has(field):
			return ""
		case field.Is(catalog.Money) && ambiguousNumber.MatchString(text):
			return text + "0" // 1.250 dinars could be read as 1,250; 1.2500 cannot
		default:
			return text
		}
	}
	cells := []string{blankIfZero(product.ID)}
	for _, column := range exported[1:] {
		cells = append(cells, cell(Role(column.Name).Field()))
	}
	cells = append(append(cells, more...), blankIfZero(product.Version))
	for field := range added.builtIn.Each() {
		cells = append(cells, cell(field))
	}
	return append(cells, added.declared.Texts(product.Values)...)
}

func blankIfZero(n int64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}
