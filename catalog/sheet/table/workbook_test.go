package table_test

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func workbook(t testing.TB, fill func(book *excelize.File)) string {
	t.Helper()
	book := excelize.NewFile()
	defer book.Close()
	fill(book)
	packed, err := book.WriteToBuffer()
	testserver.Must(t, err)
	return packed.String()
}

// withSheetXML returns a workbook whose one sheet has this XML.
func withSheetXML(t testing.TB, content string) string {
	t.Helper()
	blank := workbook(t, func(*excelize.File) {})
	parts, err := zip.NewReader(strings.NewReader(blank), int64(len(blank)))
	testserver.Must(t, err)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, part := range parts.File {
		if part.Name != "xl/worksheets/sheet1.xml" {
			testserver.Must(t, archive.Copy(part))
			continue
		}
		sheet, err := archive.Create(part.Name)
		testserver.Must(t, err)
		_, err = io.WriteString(sheet, "<worksheet><sheetData>"+content+"</sheetData></worksheet>")
		testserver.Must(t, err)
	}
	testserver.Must(t, archive.Close())
	return packed.String()
}

func TestNumbersAreReadAsTheyWereMeant(t *testing.T) {
	t.Parallel()
	custom := func(code string) excelize.Style { return excelize.Style{CustomNumFmt: &code} }
	for _, c := range []struct {
		stored string
		style  excelize.Style
		want   string
	}{
		{"19.989999999999998", excelize.Style{}, "19.99"},
		{"19.989999999999998", excelize.Style{NumFmt: 2}, "19.99"},
		{"6901234567892", excelize.Style{Font: &excelize.Font{Bold: true}}, "6901234567892"},
		{"1219.99", excelize.Style{NumFmt: 3}, "1219.99"}, // shown as 1,220
		{"19.995", custom("0.00_);[Red](0.00)"), "19.995"},
		{"1219.9", custom(`"¥"#,##0;"¥"\-#,##0`), "¥1219.90"},
		{"19.989999999999998", custom(`#,##0.00\ [$€-407]`), "€19.99"},
		{"19.995", custom(`[$USD]\ 0.00`), "USD19.995"},
		{"-5", custom(`\$0.00;(\$0.00)`), "-$5.00"},
		{"5", custom(`[$-804]0.00_€`), "5"},
		{"17", custom("0000"), "0017"},
		{"0.15", excelize.Style{NumFmt: 9}, "15.00%"},
		{"46361", excelize.Style{NumFmt: 16}, "5-Dec"},
		{"46361", custom(`m"月"d"日"`), "12月5日"},
	} {
		file := workbook(t, func(book *excelize.File) {
			style, err := book.NewStyle(&c.style)
			testserver.Must(t, err)
			testserver.Must(t, book.SetCellDefault("Sheet1", "A1", c.stored))
			testserver.Must(t, book.SetCellStyle("Sheet1", "A1", "A1", style))
		})
		expectRows(t, file, table.Options{}, "1: "+c.want)
	}
}

func TestTheSheetWithAHeaderIsProposed(t *testing.T) {
	t.Parallel()
	file := workbook(t, func(book *excelize.File) {
		testserver.Must(t, book.SetCellStr("Sheet1", "A1", "Read me"))
		for _, name := range []string{"Last year", "价格表"} {
			_, err := book.NewSheet(name)
			testserver.Must(t, err)
			testserver.Must(t, book.SetSheetRow(name, "A3", &[]string{"sku", name}))
		}
		testserver.Must(t, book.SetSheetVisible("Last year", false))
	})
	options := table.Options{IsHeader: func(cells []string) bool { return cells[0] == "sku" }}
	expectRows(t, file, options, "3: sku|价格表")
	options.Sheet = "sheet1"
	expectRows(t, file, options, "1: Read me")
	options.Sheet = "Other"
	expectRefusal(t, file, options, "unknown_sheet", "Sheet1, 价格表")
}

func TestADamagedWorkbookLosesNoRowsInSilence(t *testing.T) {
	t.Parallel()
	const row = `<row><c t="str"><v>A</v></c></row>`
	whole := withSheetXML(t, row+row)
	expectRows(t, whole, table.Options{}, "1: A", "2: A")
	expectRefusal(t, whole[:len(whole)/2], table.Options{}, "damaged_workbook", "save it again")
	expectRefusal(t, withSheetXML(t, row+`<row><c t="str"><v>B & C</v></c></row>`+row), table.Options{}, "damaged_workbook", "sheet1.xml")
	expectRefusal(t, withSheetXML(t, strings.Repeat("<row>", 100)), table.Options{}, "damaged_workbook", "nested")
}

func TestAFormulaGivesItsResult(t *testing.T) {
	t.Parallel()
	expectRows(t, withSheetXML(t, `<row><c t="str"><f>""</f><v></v></c><c><f>2*1.1</f><v>2.2000000000000002</v></c></row>`), table.Options{}, "1: |2.2")
	expectRefusal(t, withSheetXML(t, `<row><c r="A1"><f>2*1.1</f><v/></c></row>`), table.Options{}, "not_calculated", "A1")
}

func TestAWorkbookThatUnpacksTooLargeIsRefusedUnread(t *testing.T) {
	t.Parallel()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, size := range map[string]uint64{"xl/workbook.xml": 0, "xl/worksheets/sheet1.xml": table.MaxUnpackedBytes + 1} {
		_, err := archive.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: size})
		testserver.Must(t, err)
	}
	testserver.Must(t, archive.Close())
	expectRefusal(t, packed.String(), table.Options{}, "unpacks_too_large", "256 MB")
}

// expectRowsOrProblem holds for any input: rows in order, or a message for people.
func expectRowsOrProblem(t *testing.T, file string, options table.Options) {
	t.Helper()
	reader, err := table.Open(strings.NewReader(file), options)
	if err == nil {
		defer reader.Close()
	}
	for last := 0; err == nil; {
		var row table.Row
		if row, err = reader.Next(); err == nil && row.Line <= last {
			t.Fatalf("line %d came after line %d", row.Line, last)
		}
		last = row.Line
	}
	if err != io.EOF && len(problem.All(err)) == 0 { //nolint:errorlint // Next returns it bare.
		t.Fatalf("an error that is not for people: %v", err)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add("Title\r\n\r\nsku;price\r\n\"A\nB\" ;5\" x\r", false)
	f.Add("\xbb\xf5\xba\xc5,\xbc\xdb\xb8\xf1\n'=A,1", true)
	f.Add("\xff\xfea\x00\t\x00b\x00", false)
	f.Add(`{"sku":"A","attributes":{"a":[1]}}`+"\n{}", false)
	f.Add(withSheetXML(f, ""), false)
	f.Fuzz(func(t *testing.T, file string, chinese bool) {
		var options table.Options
		if chinese {
			options.Encoding = "gb18030"
		}
		expectRowsOrProblem(t, file, options)
	})
}

// FuzzWorksheet gets past the archive's checksums, which stop FuzzOpen.
func FuzzWorksheet(f *testing.F) {
	f.Add(`<row r="2"><c r="B2" t="s"><v>0</v></c><c s="1"><f>A1</f><v>1.5</v></c></row><row><c t="inlineStr"><is><t>_x000A_A</t></is></c></row>`)
	f.Fuzz(func(t *testing.T, content string) {
		expectRowsOrProblem(t, withSheetXML(t, content), table.Options{})
	})
}
