package sheet_test

import (
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/sheet"
)

func TestACostColumnIsProposedWhereItIsPlainlyMeant(t *testing.T) {
	t.Parallel()
	const pickCost, pickPrice = "cost_column choose_column", "price_column choose_column"
	for _, c := range []struct{ file, asUpdate, asCosts string }{
		{"sku,cost\nA,1", "line 1: sku=A cost=B", "line 1: sku=A cost=B"},
		{"SKU,Name,Cost price (ex VAT)\nA,Mug,1", "line 1: sku=A cost=C", "line 1: sku=A cost=C"},
		{"货号,品名,供货价（元）\nA,杯,1", "line 1: sku=A cost=C", "line 1: sku=A cost=C"},
		{"SKU,Cost,Price\nA,1,2", "line 1: sku=A price=C", "line 1: sku=A cost=B"},
		{"sku,price,cost\nA,2,1", "line 1: sku=A price=B cost=C", "line 1: sku=A cost=C"},
		{"SKU,Name,Unit price\nA,Mug,1", "line 1: sku=A price=C", "line 1: sku=A cost=C"},
		{"SKU,Wholesale price,RRP\nA,1,2", pickPrice, "line 1: sku=A cost=B"},
		{"A,1\nB,2", "line -1: sku=A price=B", "line -1: sku=A cost=B"},
		{"SKU,Retail price\nA,1", "line 1: sku=A price=B", pickCost},
		{"SKU,Price A,Price B\nA,1,2", pickPrice, pickCost},
		{"SKU,Shipping cost\nA,1", pickPrice, pickCost},
		{"SKU,Cost (cents)\nA,100", pickPrice, pickCost},
		{"id,sku,price,version\n1,A,2,1", "line 1: id=A sku=B price=C version=D", pickCost},
	} {
		expect(t, c.file, layoutOf(c.file, sheet.Choices{}), c.asUpdate)
		expect(t, c.file+" as costs", layoutOf(c.file, sheet.Choices{Purpose: sheet.Costs}), c.asCosts)
	}
}

func TestACostInAnotherCurrencyIsRefused(t *testing.T) {
	t.Parallel()
	for _, content := range []string{"SKU,Cost (USD)\nA,1", "SKU,Cost\nA,US$1", "SKU,Price,Currency\nA,1,USD"} {
		file, err := sheet.Open(strings.NewReader(content), sheet.Choices{Purpose: sheet.Costs})
		if err != nil {
			t.Fatal(err)
		}
		item := file.Item(file.FirstRows()[0])
		if item.Set.Fields() != catalog.FieldCost || item.Check(catalog.Values{Currency: "CNY"}) == nil || item.Check(catalog.Values{Currency: "USD"}) != nil {
			t.Errorf("%q is read as %v, without its currency", content, item.Set)
		}
	}
}
