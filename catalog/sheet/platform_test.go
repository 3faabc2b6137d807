package sheet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// created returns each row of a draft as "SKU name price currency weight status", or its problem's code.
func (s shop) created(t *testing.T, file string, choices sheet.Choices) []string {
	t.Helper()
	var rows []string
	for row, err := range s.batches.AllRows(t.Context(), s.stage(t, file, choices).ID, batch.RowFilter{}) {
		testserver.Must(t, err)
		if v := row.New; row.Problems == nil {
			rows = append(rows, fmt.Sprint(v.SKU, " ", v.Name, " ", v.PriceText(), " ", v.Currency, " ", v.Weight, " ", v.Status))
		} else {
			rows = append(rows, row.Problems[0].Code)
		}
	}
	return rows
}

func TestOtherPlatformsCatalogues(t *testing.T) {
	t.Parallel()
	s, inEuros := openShop(t, testserver.SQLite(t)), sheet.Choices{Purpose: sheet.Upsert, Currency: "EUR"}
	for file, want := range map[string][]string{
		"sku,name,price,weight,product_online\nA,Mug,1,250,1\nB,Cup,1,0.25,2": {"A Mug 1.00 EUR 0 on_sale", "B Cup 1.00 EUR 0 withdrawn"},
		"SKU,Name,Regular price,Published\nA,Mug,1,'-1\nB,Cup,1,1":            {"A Mug 1.00 EUR 0 withdrawn", "B Cup 1.00 EUR 0 on_sale"},
		"货号,名称,售价,状态\nA,杯,1,2\nB,杯,1,仓库中":                                     {"unknown_status", "B 杯 1.00 EUR 0 withdrawn"},
		"sku,name,price\nA,Mug,5.00 USD\nB,Cup,$5":                            {"A Mug 5.00 USD 0 on_sale", "other_currency"},
		"sku,name,price,Visible\nA,Mug,1,No\nB,Cup,1,TRUE":                    {"A Mug 1.00 EUR 0 withdrawn", "B Cup 1.00 EUR 0 on_sale"},
		"sku,name,Price (GBP)\nA,Mug,5":                                       {"A Mug 5.00 GBP 0 on_sale"},
		"sku,name,price\nA,Mug,1\nB,,1":                                       {"A Mug 1.00 EUR 0 on_sale", "required"},
		"Handle,Title,Published,Variant SKU,Variant Price,Image,Status\n" +
			"tee,Tee,TRUE,T-S,1,a.jpg,active\ntee,,,T-M,2,,\ntee,,,,,b.jpg,\ncap,Cap,FALSE,C-S,3,,active\ncap,,,C-M,4,,\nhat,,,H,5,,": {
			"T-S Tee 1.00 EUR 0 on_sale", "T-M Tee 2.00 EUR 0 on_sale", "C-S Cap 3.00 EUR 0 withdrawn", "C-M Cap 4.00 EUR 0 withdrawn", "required",
		},
	} {
		expect(t, file, s.created(t, file, inEuros), want)
	}
	inEuros.Columns = map[sheet.Role]string{sheet.RoleSKU: "item", sheet.RoleName: "item"}
	expect(t, "one column twice", s.created(t, "Item,Price\nMug,1", inEuros), []string{"Mug Mug 1.00 EUR 0 on_sale"})
}

func TestALoadMakesNoTwinAndChangesNoCurrencyByASign(t *testing.T) {
	t.Parallel()
	s := stocked(t, testserver.SQLite(t), "00417", "A")
	_, err := s.batches.Submit(t.Context(), batch.Spec{Actor: "test", Mode: batch.Create, Currency: "CNY"}, batch.Options{},
		batch.Item{SKU: "'90s", Set: catalog.Patch{catalog.FieldName: "Tape", catalog.FieldPrice: "10"}})
	testserver.Must(t, err)
	draft := s.stage(t, "sku,price\n'00417,11\n'90s,11\nA,11 EUR", upsert)
	expect(t, "rows", s.preview(t, draft), []string{"2 00417 11.00", "3 '90s 11.00", "4 A other_currency"})
}

func TestACellsFormatNamesItsCurrencyOrIsRefused(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	defer book.Close()
	testserver.Must(t, book.SetSheetRow("Sheet1", "A1", &[]string{"sku", "name", "price"}))
	for i, code := range []string{`0.00"USD"`, `0.00\ "zł"`, `0.00"美元"`, `"HK$"0.00`, `"R$"\ 0.00`, `0.00"万元"`, "00"} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		testserver.Must(t, err)
		testserver.Must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]any{i, "Mug", 19.99}))
		testserver.Must(t, book.SetCellStyle("Sheet1", fmt.Sprint("C", i+2), fmt.Sprint("C", i+2), style))
	}
	file, err := book.WriteToBuffer()
	testserver.Must(t, err)
	rows := openShop(t, testserver.SQLite(t)).created(t, file.String(), sheet.Choices{Purpose: sheet.Upsert, Currency: "CNY"})
	expect(t, "rows", rows, []string{
		"0 Mug 19.99 USD 0 on_sale", "1 Mug 19.99 PLN 0 on_sale", "2 Mug 19.99 USD 0 on_sale", "3 Mug 19.99 HKD 0 on_sale",
		"4 Mug 19.99 BRL 0 on_sale", "not_a_price", "6 Mug 19.99 CNY 0 on_sale",
	})
}

// The console's first answer must not wait for a long workbook's last row.
func TestInspectingReadsOnlyTheFirstRows(t *testing.T) {
	t.Parallel()
	rows := append([][]string{{"sku", "price"}}, slices.Repeat([][]string{{"A", "1"}}, 200)...)
	tooWide := slices.Repeat([]string{"x"}, table.MaxColumns+1)
	file, s := workbook(t, append(rows, tooWide)...), openShop(t, testserver.SQLite(t))

	_, err := s.importer.Inspect(t.Context(), strings.NewReader(file), sheet.Choices{})
	testserver.Must(t, err)
	if _, _, err = s.importer.Stage(t.Context(), strings.NewReader(file), sheet.Choices{}, byTest); !problem.HasCode(err, "too_many_columns") {
		t.Errorf("staging, which reads the last row: %v", err)
	}
}

func TestADraftListsWhatWasNotRead(t *testing.T) {
	t.Parallel()
	book, err := excelize.OpenReader(strings.NewReader(workbook(t, []string{"SKU", "Name", "Price", "", ""}, []string{"A", "Cup", "11", "", "new"})))
	testserver.Must(t, err)
	defer book.Close()
	for _, name := range []string{"Teas", "Costs"} {
		_, err = book.NewSheet(name)
		testserver.Must(t, err)
	}
	testserver.Must(t, book.SetSheetVisible("Costs", false))
	file, err := book.WriteToBuffer()
	testserver.Must(t, err)
	draft := stocked(t, testserver.SQLite(t), "A").stage(t, file.String(), sheet.Choices{})
	expect(t, "not read", draft.File, &batch.File{UnreadColumns: []string{"Name", "E"}, UnreadSheets: []string{"Teas", "Costs"}})
}
