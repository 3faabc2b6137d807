package table

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/shelflife/shelflife/internal/problem"
)

// worksheet streams one sheet's rows.
type worksheet struct {
	book *workbook
	part *part
	line int
}

func (w *worksheet) next() (Row, error) {
	for token := w.part.token(); token != nil; token = w.part.token() {
		e, ok := w.part.element(token)
		if !ok || !e.is("sheetData", "row") {
			continue
		}
		line, ok := numberOr(e.attribute("r"), w.line+1)
		if !ok || line <= w.line || line > excelize.TotalRows {
			return Row{}, errDamaged(fmt.Errorf("the row after line %d has a wrong number", w.line))
		}
		w.line = line
		row, err := w.readRow()
		if err = cmp.Or(w.part.failure(), err); err != nil || row.Cells == nil {
			return Row{}, err
		}
		return row, w.book.countRow(row)
	}
	return Row{}, cmp.Or(w.part.failure(), io.EOF)
}

// readRow keeps no blank cells after the last filled one, however far they reach.
func (w *worksheet) readRow() (Row, error) {
	row, column := Row{Line: w.line}, 0
	for e := range w.part.elements() {
		if e.name != "c" {
			continue
		}
		c := w.readCell(e)
		column = columnOf(e.attribute("r"), column+1)
		if c.isUncalculated(w.book.recalculates) {
			return row, problem.Invalid("not_calculated", "The formula in cell %s has never been calculated. Open the workbook in a spreadsheet and save it again.", w.cellName(column))
		}
		text, kind, ok := w.book.textOf(c)
		switch {
		case ok && text == "":
			continue
		case column > MaxColumns:
			return row, errTooWide(w.line)
		case !ok || column < 1 || row.Cell(column-1) != "":
			return row, problem.Invalid("damaged_workbook", "Cell %s cannot be read. Open the workbook in a spreadsheet and save it again.", w.cellName(column))
		case text == omitted:
			text, kind = "", Omitted
		}
		row.set(column-1, unescapeFormula(text), kind) // a CSV export keeps its apostrophes when saved as a workbook
	}
	return row, nil
}

func (w *worksheet) cellName(column int) string {
	letters, _ := excelize.ColumnNumberToName(column) // the line alone must do for a column that cannot be
	return letters + strconv.Itoa(w.line)
}

// columnOf returns the column of a reference such as B7, or one below 1 if it has none.
func columnOf(reference string, ifEmpty int) int {
	letters := strings.TrimRight(reference, "0123456789")
	switch {
	case reference == "":
		return ifEmpty
	case len(letters) > len("XFD"):
		return 0
	}
	column, _ := excelize.ColumnNameToNumber(letters)
	return column
}

// storedCell is a cell as the XML has it.
type storedCell struct {
	dataType, style, value string
	hasValue, hasFormula   bool
}

func (w *worksheet) readCell(start element) storedCell {
	c := storedCell{dataType: start.attribute("t"), style: start.attribute("s")}
	for e := range w.part.elements() {
		switch e.name {
		case "f":
			c.hasFormula = true
		case "v":
			if value := unescape(string(w.part.appendText(nil))); c.value == "" {
				c.value, c.hasValue = value, true
			}
		case "is":
			c.dataType, c.value, c.hasValue = "inlineStr", w.part.richText(), true
		}
	}
	c.value = strings.TrimFunc(c.value, isPadding)
	return c
}

// isUncalculated spots a formula that a script saved with no result, or with a
// stand-in for one, which would pass for a blank price or a price of zero.
func (c storedCell) isUncalculated(recalculates bool) bool {
	if !c.hasFormula {
		return false
	}
	if c.value == "" {
		emptyText := c.hasValue && (c.dataType == "str" || c.dataType == "inlineStr")
		return recalculates || !emptyText
	}
	return recalculates && c.dataType != "s" && strings.Trim(c.value, "0.") == ""
}

// textOf is not ok for a cell that holds something which cannot be read.
func (b *workbook) textOf(c storedCell) (text string, kind Kind, ok bool) {
	if c.value == "" {
		return "", Text, c.dataType != "e"
	}
	switch c.dataType {
	case "s":
		index, err := strconv.Atoi(c.value)
		text, ok = b.strings.at(index)
		return text, Text, ok && err == nil
	case "b":
		on, err := strconv.ParseBool(c.value)
		return strings.ToUpper(strconv.FormatBool(on)), Text, err == nil
	case "", "n":
		number, err := strconv.ParseFloat(c.value, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return c.value, Text, true
		}
		style, ok := numberOr(c.style, 0)
		return b.styles.formatOf(style).show(number, b.date1904), Number, ok
	default:
		return c.value, Text, true
	}
}

// numberOr reads an attribute that may be missing or empty.
func numberOr(text string, ifEmpty int) (number int, ok bool) {
	if text = strings.TrimSpace(text); text == "" {
		return ifEmpty, true
	}
	number, err := strconv.Atoi(text)
	return number, err == nil
}
