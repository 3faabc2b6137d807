package table_test

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func write(t *testing.T, format table.Format, rows ...[]string) string {
	t.Helper()
	var file strings.Builder
	writer, err := table.NewWriter(&file, format, []table.Column{{Name: "标签"}, {Name: "price", Numeric: true}})
	testserver.Must(t, err)
	defer writer.Close()
	for _, row := range rows {
		testserver.Must(t, writer.Write(row))
	}
	testserver.Must(t, writer.Finish())
	return file.String()
}

func TestCSVOpensInExcelAndRunsNothing(t *testing.T) {
	t.Parallel()
	file := write(t, table.CSV, []string{"=A1", "1.50"}, []string{"+1", "2"}, []string{"'@x", "3"}, []string{"'90s", "4"})
	if want := "\ufeff标签,price\n'=A1,1.50\n'+1,2\n''@x,3\n'90s,4\n"; file != want {
		t.Errorf("wrote %q, want %q", file, want)
	}
	expectRows(t, file, table.Options{}, "1: 标签|price", "2: =A1|1.50", "3: +1|2", "4: '@x|3", "5: '90s|4")
}

func TestWorkbookKeepsTextAsTextAndPricesAsNumbers(t *testing.T) {
	t.Parallel()
	file := write(t, table.XLSX, []string{"=A1", "19.90"}, []string{"0017", "9999999999999.99"}, []string{strings.Repeat("长", 40_000), "3"})
	expectRows(t, file, table.Options{}, "1: 标签|price", "2: =A1|19.9", "3: 0017|9999999999999.99", "4: |3")

	book, err := excelize.OpenReader(strings.NewReader(file))
	testserver.Must(t, err)
	defer book.Close()
	for cell, want := range map[string]excelize.CellType{"A2": excelize.CellTypeInlineString, "A3": excelize.CellTypeInlineString, "B2": excelize.CellTypeUnset} {
		if got, err := book.GetCellType("Sheet1", cell); err != nil || got != want {
			t.Errorf("%s has type %v (%v), want %v", cell, got, err, want)
		}
	}
	if shown, err := book.GetCellValue("Sheet1", "B2"); err != nil || shown != "19.90" {
		t.Errorf("the price shows as %q (%v)", shown, err)
	}
}
