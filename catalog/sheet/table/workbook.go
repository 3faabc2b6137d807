package table

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/shelflife/shelflife/internal/problem"
)

func (r *Reader) openWorkbook(file io.Reader, options Options) error {
	packed, err := io.ReadAll(io.LimitReader(file, MaxWorkbookBytes+1))
	if err != nil {
		return err
	}
	if err := checkArchive(packed); err != nil {
		return err
	}
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: MaxUnpackedBytes})
	if book != nil {
		r.Format, r.close = XLSX, book.Close
	}
	if err != nil {
		return errDamaged(err)
	}
	simplifyNumberFormats(book)
	for _, name := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(name); err == nil && visible {
			r.Sheets = append(r.Sheets, name)
		}
	}
	name, err := r.chooseSheet(book, options)
	if err != nil {
		return err
	}
	sheet, err := openSheet(book, name)
	if err != nil {
		return err
	}
	r.close = func() error {
		_ = sheet.rows.Close() // it repeats the error that Next has reported
		return book.Close()
	}
	r.Sheet, r.source = name, sheet.next
	r.Head, err = r.source.head()
	return err
}

// chooseSheet passes over covers and instructions to the first sheet with a header.
func (r *Reader) chooseSheet(book *excelize.File, options Options) (string, error) {
	if len(r.Sheets) == 0 {
		return "", errNotATable()
	}
	if options.Sheet != "" {
		at := slices.IndexFunc(r.Sheets, func(name string) bool { return strings.EqualFold(name, options.Sheet) })
		if at < 0 {
			return "", problem.Invalid("unknown_sheet", "The workbook has no sheet named %s. It has: %s.", options.Sheet, strings.Join(r.Sheets, ", ")).On("sheet")
		}
		return r.Sheets[at], nil
	}
	var filled []string
	for _, name := range r.Sheets {
		sheet, err := openSheet(book, name)
		if err != nil {
			continue // it is reported if the sheet is chosen
		}
		head, _ := source(sheet.next).head()
		_ = sheet.rows.Close()
		if options.hasHeader(head) {
			return name, nil
		}
		if len(head) > 0 {
			filled = append(filled, name)
		}
	}
	return append(filled, r.Sheets[0])[0], nil
}

type worksheet struct {
	rows *excelize.Rows
	line int
}

func openSheet(book *excelize.File, name string) (*worksheet, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, errDamaged(err)
	}
	return &worksheet{rows: rows}, nil
}

func (w *worksheet) next() (Row, error) {
	if !w.rows.Next() {
		if err := w.rows.Error(); err != nil {
			return Row{}, errDamaged(err)
		}
		return Row{}, io.EOF
	}
	w.line++
	cells, err := w.rows.Columns()
	if err != nil {
		return Row{}, errDamaged(err)
	}
	for i, cell := range cells {
		if cell == omitted {
			cells[i] = ""
		}
	}
	return Row{Line: w.line, Cells: cells}, nil
}

func errDamaged(cause error) error {
	return problem.Invalid("damaged_workbook", "The workbook is damaged (%s). Open it in a spreadsheet and save it again.", cause.Error())
}
