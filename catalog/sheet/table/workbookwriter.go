package table

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/shelflife/shelflife/internal/problem"
)

// CheckWorkbookRows refuses more rows than fit below a workbook's header.
func CheckWorkbookRows(rows int) error {
	const most = excelize.TotalRows - 1
	if rows > most {
		return problem.TooLarge("too_many_rows_for_xlsx", "A workbook holds at most %s rows. Export as CSV, or narrow the filter.", strconv.Itoa(most))
	}
	return nil
}

// omitted stands for text that a cell cannot hold, which excelize would cut or
// alter. It is read back as blank, so the stored text is left alone.
const omitted = "[does not fit in a cell: export as CSV]"

// exactNumber matches what a spreadsheet's 15 digits keep as it is written.
var exactNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,10})(\.\d\d)?$`)

type workbookWriter struct {
	to      io.Writer
	book    *excelize.File
	stream  *excelize.StreamWriter
	columns []Column
	line    int

	headerStyle, textStyle, decimalStyle int
}

func newWorkbookWriter(to io.Writer, columns []Column) (*workbookWriter, error) {
	w := &workbookWriter{to: to, book: excelize.NewFile(), columns: columns, line: 1}
	if err := w.start(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *workbookWriter) start() (err error) {
	const twoDecimals, text = 2, 49 // built-in number formats
	for id, style := range map[*int]*excelize.Style{
		&w.headerStyle:  {NumFmt: text, Font: &excelize.Font{Bold: true}},
		&w.textStyle:    {NumFmt: text}, // stays text when someone edits the cell
		&w.decimalStyle: {NumFmt: twoDecimals},
	} {
		if *id, err = w.book.NewStyle(style); err != nil {
			return err
		}
	}
	if w.stream, err = w.book.NewStreamWriter(w.book.GetSheetName(0)); err != nil {
		return err
	}
	header := make([]any, len(w.columns))
	for i, column := range w.columns {
		header[i] = excelize.Cell{StyleID: w.headerStyle, Value: column.Name}
		if column.Width > 0 {
			err = errors.Join(err, w.stream.SetColWidth(i+1, i+1, float64(column.Width)))
		}
	}
	frozenHeader := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return errors.Join(err, w.stream.SetPanes(frozenHeader), w.stream.SetRow("A1", header))
}

func (w *workbookWriter) Write(cells []string) error {
	if err := CheckWorkbookRows(w.line); err != nil {
		return err
	}
	w.line++
	values := make([]any, len(cells))
	for i, text := range cells {
		values[i] = w.cell(text, i < len(w.columns) && w.columns[i].Numeric)
	}
	return w.stream.SetRow("A"+strconv.Itoa(w.line), values)
}

func (w *workbookWriter) cell(text string, numeric bool) excelize.Cell {
	switch {
	case text == "":
		return excelize.Cell{}
	case numeric && exactNumber.MatchString(text):
		number, _ := strconv.ParseFloat(text, 64) // matched above; it prints back as the same decimal
		if strings.Contains(text, ".") {
			return excelize.Cell{StyleID: w.decimalStyle, Value: number}
		}
		return excelize.Cell{Value: number}
	case unescapeFormula(text) != text: // reading takes an apostrophe off
		text = escapeFormula(text)
	}
	if !fitsInCell(text) {
		text = omitted
	}
	return excelize.Cell{StyleID: w.textStyle, Value: text}
}

func fitsInCell(text string) bool {
	units := 0
	for _, r := range text {
		if (r < ' ' && r != '\t' && r != '\n' && r != '\r') || r == '\ufffe' || r == '\uffff' {
			return false // XML has no way to write these
		}
		units += utf16.RuneLen(r)
	}
	return units <= excelize.TotalCellChars
}

func (w *workbookWriter) Finish() error {
	if err := w.stream.Flush(); err != nil {
		return err
	}
	return w.book.Write(w.to)
}

func (w *workbookWriter) Close() error { return w.book.Close() }
