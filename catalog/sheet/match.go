package sheet

import (
	"context"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

// stored holds the products that some rows name.
type stored struct {
	byID  map[int64]catalog.Listing
	bySKU map[string][]catalog.Listing
}

func (im *Importer) lookUp(ctx context.Context, items []batch.Item) (found stored, err error) {
	var ids []int64
	var skus []string
	for _, item := range items {
		if item.ID != 0 {
			ids = append(ids, item.ID)
		} else {
			skus = append(skus, catalog.Excerpt(item.SKU))
		}
	}
	if found.byID, err = im.products.ByIDs(ctx, ids); err != nil {
		return found, err
	}
	found.bySKU, err = im.products.MatchSKUs(ctx, skus)
	return found, err
}

func (s stored) productOf(item batch.Item) (product catalog.Listing, found bool) {
	if matches := s.bySKU[item.SKU]; item.ID == 0 && len(matches) == 1 {
		return matches[0], true
	}
	product, found = s.byID[item.ID]
	return product, found
}

// items is File.Item for many rows, and also settles what depends on the
// products that they name. Only the rows for which it matters are looked up.
func (im *Importer) items(ctx context.Context, file *File, rows []table.Row) ([]batch.Item, error) {
	parsed := make([]parsedRow, len(rows))
	var wanted []batch.Item
	for i, row := range rows {
		p := file.parse(row)
		if p.SKU != p.rawSKU {
			wanted = append(wanted, p.asWritten())
		}
		if p.currencyFromSign || (file.canRename(p) && isNumber(p.SKU)) {
			wanted = append(wanted, p.Item)
		}
		parsed[i] = p
	}
	found, err := im.lookUp(ctx, wanted)
	if err != nil {
		return nil, err
	}
	items := make([]batch.Item, len(rows))
	for i, p := range parsed {
		// A stored SKU may itself begin with an apostrophe.
		if product, ok := found.productOf(p.asWritten()); ok && catalog.SKUKey(product.SKU) == catalog.SKUKey(p.rawSKU) {
			p.SKU = p.rawSKU
		}
		product, exists := found.productOf(p.Item)
		// A sign does not change the currency of a product that customers can buy.
		if exists && p.currencyFromSign && product.Status != catalog.Withdrawn {
			delete(p.Set, catalog.FieldCurrency)
		}
		if exists && p.Problem == nil && file.canRename(p) && lostZeros(p.SKU, product.SKU) {
			p.Problem = problem.Invalid("sku_damaged", "The SKU %s has become %s, as happens in a spreadsheet. Export as XLSX, or do not import the SKU column.", product.SKU, p.SKU).On(string(RoleSKU))
		}
		items[i] = file.finish(p)
	}
	return items, nil
}

func (p parsedRow) asWritten() batch.Item { return batch.Item{ID: p.ID, SKU: p.rawSKU} }
