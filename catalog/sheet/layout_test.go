package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/internal/problem"
)

// layoutOf returns "line N: role=letter …", or the first problem's field and code.
func layoutOf(file string, choices sheet.Choices) string {
	opened, err := sheet.Open(strings.NewReader(file), choices)
	if err != nil {
		first := problem.All(err)[0]
		return first.Field + " " + first.Code
	}
	defer opened.Close()
	words := []string{fmt.Sprintf("line %d:", opened.HeaderLine)}
	for _, role := range sheet.Upsert.Roles() {
		if index, ok := opened.Columns[role]; ok {
			words = append(words, fmt.Sprintf("%s=%s", role, sheet.Letter(index)))
		}
	}
	return strings.Join(words, " ")
}

func TestProposals(t *testing.T) {
	t.Parallel()
	const pickPrice = "price_column choose_column"
	for file, want := range map[string]string{
		"sku,price\nA,1":                                 "line 1: sku=A price=B",
		"Price,Barcode, Item Code \n1,690,A":             "line 1: sku=C price=A",
		"ＳＫＵ（必填）*,零售价（元）,评价\nA,1,5":                      "line 1: sku=A price=B",
		"价格表\n币种,CNY\n\n商品编码,名称,售价,最低售价\nA,杯,2,1":        "line 4: sku=A price=C",
		"sep=;\nsku;cost;price\nA;1;2":                   "line 2: sku=A price=C cost=B",
		"sku,Price date,price\nA,May,1":                  "line 1: sku=A price=C",
		"sku,name,weight\nA,Mug,3":                       "line 1: sku=A name=B weight=C",
		"sku,name,price,flash_sale\nA,Mug,3,no":          "line 1: sku=A name=B price=C flash_sale=D",
		"Price list\nA,1\nB,2":                           "line -1: sku=A price=B",
		"Barcode scanner,Price tag gun,12":               "sku_column choose_column",
		"Artikel,Bestand\nA,1":                           "sku_column choose_column",
		"SKU,Sale price,Regular price\nA,1,2":            pickPrice,
		"sku,price,special_price\nA,1,2":                 pickPrice,
		"条码,采购价,零售价\nA,1,2":                              pickPrice,
		"Variant Sku;Price EUR;Price USD\nA;1;2":         pickPrice,
		"sku,price_cents\nA,100":                         pickPrice,
		"货号,价格(万元)\nA,1":                                 pickPrice,
		"SKU,Sale price,Date sale price starts\nA,1,May": pickPrice,
		"sku,Price (promo)\nA,1":                         pickPrice,
		"货号,活动价\nA,1":                                    pickPrice,
		"sku,Price (Black Friday)\nA,1":                  pickPrice,
		"货号,价格（限时）\nA,1":                                 pickPrice,
		"sku,Price (old)\nA,1":                           pickPrice,
		"sku,Price (per 100)\nA,1":                       pickPrice,
		"sku,Price (incl. VAT)\nA,1":                     "line 1: sku=A price=B",
		"sku,Is published\nA,no":                         "line 1: sku=A status=B",
		"sku,Price (cost)\nA,1":                          pickPrice,
		"sku,Sales price\nA,1":                           "line 1: sku=A price=B",
		"Item Code,Item Name,Rate\nA,Mug,1":              pickPrice,
		"Item Code,Item Name,Minimum price\nA,Mug,1":     pickPrice,
		"sku,name,remark\nA,Mug,new":                     "line 1: sku=A name=B",
		"SKU,Name,Tag,Min price,Price\nA,Mug,x,1,2":      "line 1: sku=A price=E",
		"SKU,Weight\nA,250":                              pickPrice,
		"货号,条码,售价\n,690,1":                               "line 1: sku=B price=C",
		"SKU,Name,Version,Price\nA,Atlas,2,1":            "line 1: sku=A price=D",
		"id,sku,name,price,version\n1,A,Mug,1,2":         "line 1: id=A sku=B name=C price=D version=E",
		"sku,stock\nA,1":                                 pickPrice,
		"sku,SKU,price\nA,B,1":                           "sku_column ambiguous_column",
	} {
		expect(t, file, layoutOf(file, sheet.Choices{}), want)
	}
}

func TestAnUpsertAsksForAPriceColumnThatItDoesNotKnow(t *testing.T) {
	t.Parallel()
	const file = "Item Code,Item Name,Rate\nA,Mug,1"
	for price, want := range map[string]string{
		"":         "price_column choose_column",
		"Rate":     "line 1: sku=A name=B price=C",
		sheet.None: "line 1: sku=A name=B",
	} {
		expect(t, price, layoutOf(file, sheet.Choices{Purpose: sheet.Upsert, Columns: map[sheet.Role]string{sheet.RolePrice: price}}), want)
	}
}

func TestASuppliersFloorPriceIsReadOnlyIfAskedFor(t *testing.T) {
	t.Parallel()
	const suppliers = "SKU,Name,Tag,Price,Floor price\nA,Mug,x,2,1"
	chosen := func(role sheet.Role, column string) sheet.Choices {
		return sheet.Choices{Columns: map[sheet.Role]string{role: column}}
	}
	for _, c := range []struct {
		file    string
		choices sheet.Choices
		want    string
	}{
		{suppliers, sheet.Choices{}, "line 1: sku=A price=D"},
		{"货号,品名,售价,底价\nA,杯,2,1", sheet.Choices{}, "line 1: sku=A price=C"},
		{"货号,售价,底价,起订量\nA,2,1,50", sheet.Choices{}, "line 1: sku=A price=B"},
		{"货号,供货价,底价\nA,2,1", sheet.Choices{}, "line 1: sku=A cost=B"},
		{"Item Code,Rate,Floor price\nA,2,1", sheet.Choices{}, "price_column choose_column"},
		{"Item Code,Rate,Floor price\nA,2,1", chosen(sheet.RolePrice, "Rate"), "line 1: sku=A price=B"},

		{suppliers, chosen(sheet.RoleFloorPrice, "E"), "line 1: sku=A price=D floor_price=E"},
		{suppliers, upsert, "line 1: sku=A name=B price=D floor_price=E campaign_tag=C"},
		{"sku,name,price,floor_price\nA,Mug,2,1", sheet.Choices{}, "line 1: sku=A name=B price=C floor_price=D"},
		{"sku,品名,售价,底价,version\nA,杯,2,1,1", sheet.Choices{}, "line 1: sku=A name=B price=C floor_price=D version=E"},
		{"SKU,Price,Floor price\nA,2,1", sheet.Choices{}, "line 1: sku=A price=B floor_price=C"},
		{"货号,底价,备注\nA,1,新", sheet.Choices{}, "line 1: sku=A floor_price=B"},
	} {
		expect(t, fmt.Sprint(c.file, c.choices), layoutOf(c.file, c.choices), c.want)
	}
}

func TestChoices(t *testing.T) {
	t.Parallel()
	columns := func(sku, price string) sheet.Choices {
		return sheet.Choices{Columns: map[sheet.Role]string{sheet.RoleSKU: sku, sheet.RolePrice: price}}
	}
	const file = "Liste;Mai;2026;1\nArtikel;Price ($);Price (€);Price (cents)\nA;1;2;3\n"
	for _, c := range []struct {
		choices sheet.Choices
		want    string
	}{
		{columns("artikel", "Price (€)"), "line 2: sku=A price=C"},
		{columns("artikel", "price"), "price_column ambiguous_column"},
		{columns("artikel", "Preis"), "price_column unknown_column"},
		{columns("artikel", "D"), "price_column scaled_prices"},
		{columns("artikel", "#1"), "price_column column_used_twice"},
		{columns("artikel", sheet.None), "price_column choose_column"},
		{sheet.Choices{HeaderLine: 2, Columns: columns("a", "2").Columns}, "line 2: sku=A price=B"},
		{sheet.Choices{HeaderLine: sheet.NoHeader, Columns: columns("#1", "c").Columns}, "line -1: sku=A price=C"},
		{sheet.Choices{HeaderLine: 9}, "header_line no_such_header"},
		{sheet.Choices{Numbers: "german"}, "number_format unknown_number_format"},
		{sheet.Choices{Purpose: sheet.Sale, Columns: map[sheet.Role]string{sheet.RoleName: "A"}}, "name_column unknown_role"},
	} {
		expect(t, fmt.Sprint(c.choices), layoutOf(file, c.choices), c.want)
	}
}

func TestLikelyNumbers(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]sheet.NumberFormat{
		"A;1.234\nB;2,4":  sheet.DecimalComma,
		"A;1,234\nB;2.40": sheet.DecimalPoint,
		"A;1,234\nB;2":    sheet.Unconfirmed,
		"A;1.5\nB;2,4":    sheet.Unconfirmed,
	} {
		opened, _ := sheet.Open(strings.NewReader(file), sheet.Choices{})
		expect(t, file, opened.LikelyNumbers(), want)
	}
}

func FuzzItems(f *testing.F) {
	f.Add("Title\nsku;Price (€);attributes;x\nA;1,5;{};y\n", "x")
	f.Add("A,12,50\nB,1\n", "#2")
	f.Add(`{"id":1,"price":2}`+"\n"+`{"status":"on sale"}`, "")
	f.Fuzz(func(t *testing.T, file, attribute string) {
		choices := upsert
		if attribute != "" {
			choices.AttributeColumns = []string{attribute}
		}
		opened, err := sheet.Open(strings.NewReader(file), choices)
		if err != nil {
			if len(problem.All(err)) == 0 {
				t.Fatalf("an error that is not for people: %v", err)
			}
			return
		}
		defer opened.Close()
		for row, err := opened.Next(); err == nil; row, err = opened.Next() {
			item := opened.Item(row)
			if item.Problem != nil || item.Base != 0 {
				continue
			}
			for field, text := range item.Set {
				if text == "" {
					t.Fatalf("line %d would clear %s", row.Line, field)
				}
			}
		}
	})
}
