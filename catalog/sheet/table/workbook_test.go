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

const (
	sheetPart   = "xl/worksheets/sheet1.xml"
	stringsPart = "xl/sharedStrings.xml"
	stylesPart  = "xl/styles.xml"
	mainPart    = "xl/workbook.xml"
)

func sheetXML(rows string) string {
	return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
}

// withSheetXML returns a workbook whose one sheet has these rows.
func withSheetXML(t testing.TB, rows string) string {
	t.Helper()
	return withParts(t, map[string]string{sheetPart: sheetXML(rows)})
}

// withParts returns a blank workbook with these parts added or replaced.
func withParts(t testing.TB, parts map[string]string) string {
	t.Helper()
	blank := workbook(t, func(*excelize.File) {})
	original, err := zip.NewReader(strings.NewReader(blank), int64(len(blank)))
	testserver.Must(t, err)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, part := range original.File {
		if parts[part.Name] == "" {
			testserver.Must(t, archive.Copy(part))
		}
	}
	for name, content := range parts {
		part, err := archive.Create(name)
		testserver.Must(t, err)
		_, err = io.WriteString(part, content)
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
		{"17", custom("000-0000"), "000-0017"},
		{"17", custom(`"MUG-"0000`), "MUG-0017"},
		{"19.99", custom("00"), "19.99"},
		{"19.99", custom(`"USD" 0.00`), "USD19.99"},
		{"19.99", custom(`_-* #,##0.00\ "zł"_-;\-* #,##0.00\ "zł"_-`), "19.99zł"},
		{"19.99", custom(`G/通用格式"美元"`), "19.99美元"},
		{"19.99", custom(`"HK$"#,##0.00`), "HK$19.99"},
		{"19.99", custom(`\R\$\ 0.00`), "R$19.99"},
		{"19.99", custom(`0.00"万元"`), "19.99万元"},
		{"19.99", custom(`[<10]0.00;0.00"万元"`), "19.99万元"},
		{"991214123456789000", excelize.Style{}, "9.91214123456789E+17"},
		{"46361", custom("d.m"), "2026-12-05"},
		{"0.5", excelize.Style{NumFmt: 20}, "1899-12-30 12:00:00"},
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
	expectRefusal(t, withSheetXML(t, `<row r="4"><c r="B4" t="str"><f>2*1.1</f></c></row>`), table.Options{}, "not_calculated", "B4")
	expectRefusal(t, withSheetXML(t, "<row><c>\n <f>2*1.1</f>\n</c></row>"), table.Options{}, "not_calculated", "A1")

	const zero = `<row><c><f>1+1</f><v>2</v></c><c><f>A1*1.1</f><v>0</v></c></row>`
	expectRows(t, withSheetXML(t, zero), table.Options{}, "1: 2|0")
	byScript := withParts(t, map[string]string{
		sheetPart: sheetXML(zero),
		mainPart:  `<workbook><sheets><sheet name="S" r:id="rId1"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>`,
	})
	expectRefusal(t, byScript, table.Options{}, "not_calculated", "B1")
}

func TestACellIsReadOrRefusedButNeverBlank(t *testing.T) {
	t.Parallel()
	file := withParts(t, map[string]string{
		stringsPart: `<sst><si><t/></si><si><r><t>杯_x000A_</t></r><r><t>_x005F_x0041_</t></r><rPh><t>bei</t></rPh></si></sst>`,
		sheetPart:   sheetXML(`<row r=""><c s=""><v>19.99</v></c><c t="s" s="x"><v>1</v></c><c s="99" t=""><v>1,5</v></c><c t="b"><v>0</v></c><c t="e"><v>#N/A</v></c></row>`),
	})
	expectRows(t, file, table.Options{}, "1: 19.99|杯\n_x0041_|1,5|FALSE|#N/A")
	for _, cell := range []string{
		`<c t="s"><v>7</v></c>`, `<c t="s"><v>x</v></c>`, `<c s="x"><v>1</v></c>`, `<c t="e"/>`, `<c t="b"><v>2</v></c>`,
		`<c><v>1</v></c><c r="B1"><v>2</v></c>`,
	} {
		expectRefusal(t, withSheetXML(t, `<row><c><v>1</v></c>`+cell+`</row>`), table.Options{}, "damaged_workbook", "Cell B1")
	}
	expectRefusal(t, withSheetXML(t, `<row r="2"/><row r="1"/>`), table.Options{}, "damaged_workbook", "after line 2")
}

func TestACSVExportSavedAsAWorkbookLosesItsApostrophes(t *testing.T) {
	t.Parallel()
	expectRows(t, withSheetXML(t, `<row><c t="str"><v>'+1</v></c><c t="str"><v>'90s</v></c></row>`), table.Options{}, "1: +1|'90s")
	expectRows(t, write(t, table.XLSX, []string{"'+1", "2"}), table.Options{}, "1: 标签|price", "2: '+1|2")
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
