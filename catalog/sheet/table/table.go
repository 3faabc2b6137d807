// Package table turns files into rows of text, and rows of text into files. It
// reads CSV and its relatives, XLSX and JSON Lines, and writes CSV and XLSX. It
// knows nothing of products.
package table

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/shelflife/shelflife/internal/problem"
)

// Format is a kind of file, named by its usual extension.
type Format string

// The formats. CSV stands for text with any separator, tabs included.
const (
	CSV       Format = "csv"
	XLSX      Format = "xlsx"
	JSONLines Format = "jsonl"
)

// Limits on what is read. Text is streamed, so only its rows are limited.
const (
	MaxRowBytes = 1 << 20
	MaxColumns  = 1000
	// HeadRows is how many rows that are not empty are read ahead, and so how
	// far down a header may stand.
	HeadRows = 30
)

// Row is one row that is not empty.
type Row struct {
	// Line is where the row starts, as an editor or a spreadsheet numbers it.
	Line int
	// Cells have no space around them.
	Cells []string
	// Kinds may be shorter than Cells; the rest are Text.
	Kinds []Kind
	// Problem is set if this row could not be read but the following ones can.
	Problem *problem.Error
}

// Cell returns the cell at a zero-based index, or "" if the row has none there.
func (r Row) Cell(index int) string {
	if index < 0 || index >= len(r.Cells) {
		return ""
	}
	return r.Cells[index]
}

// Kind says how a file stored a cell.
type Kind uint8

// The kinds.
const (
	Text Kind = iota
	// Number is a workbook's or JSON's own number, which is written with a decimal point.
	Number
	// Omitted is blank only because an export could not fit its text in a cell.
	Omitted
)

// Kind returns the kind of the cell at a zero-based index.
func (r Row) Kind(index int) Kind {
	if index < 0 || index >= len(r.Kinds) {
		return Text
	}
	return r.Kinds[index]
}

func (r *Row) set(index int, text string, kind Kind) {
	if missing := index + 1 - len(r.Cells); missing > 0 {
		r.Cells, r.Kinds = append(r.Cells, make([]string, missing)...), append(r.Kinds, make([]Kind, missing)...)
	}
	r.Cells[index], r.Kinds[index] = text, kind
}

// Options say how to read a file. The zero value suits a plain one.
type Options struct {
	// Encoding is a name that browsers know, such as gb18030; UTF-8 if empty.
	// A byte-order mark overrides it.
	Encoding string
	// Sheet names a workbook's sheet. If empty, it is the first with a header.
	Sheet string
	// IsHeader recognises a row of column names, which settles the separator
	// and the sheet. It may be nil.
	IsHeader func(cells []string) bool
}

func (o Options) hasHeader(rows []Row) bool {
	return o.IsHeader != nil && slices.ContainsFunc(rows, func(r Row) bool { return o.IsHeader(r.Cells) })
}

// Reader reads a file's rows in order.
type Reader struct {
	Format Format
	// Separator is set for CSV.
	Separator rune
	// Sheets are a workbook's visible sheets, and Sheet the one being read.
	Sheets []string
	Sheet  string
	// HiddenSheets are never read.
	HiddenSheets []string
	// Head holds the first rows, which Next returns too.
	Head []Row

	source source
	unread []Row
	keys   *jsonLines
}

// source yields rows as they are stored, empty ones too, and then io.EOF.
type source func() (Row, error)

// Open is OpenContext for reading that is never cancelled.
func Open(file io.Reader, options Options) (*Reader, error) {
	return OpenContext(context.Background(), file, options)
}

// OpenContext tells the format from the file's first bytes, never from its name,
// and reads its head. After an error the Reader still lists a workbook's Sheets.
// Once ctx is done, reading fails with its error.
func OpenContext(ctx context.Context, file io.Reader, options Options) (*Reader, error) {
	buffered := bufio.NewReader(contextReader{ctx, file})
	magic, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return &Reader{}, err
	}
	r := &Reader{}
	switch {
	case bytes.Equal(magic, []byte("PK\x03\x04")):
		err = r.openWorkbook(ctx, buffered, options)
	case bytes.Equal(magic, []byte("\xd0\xcf\x11\xe0")):
		err = problem.Invalid("old_excel", "This is an old .xls workbook, or one locked with a password. Open it and save it as .xlsx, with no password.")
	case bytes.Equal(magic, []byte("%PDF")), bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		err = errNotATable()
	default:
		err = r.openText(buffered, options)
	}
	if err == nil && len(r.Head) == 0 {
		err = problem.Invalid("empty_file", "The file is empty.")
	}
	r.unread = r.Head
	return r, err
}

type contextReader struct {
	ctx  context.Context
	from io.Reader
}

func (c contextReader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.from.Read(p)
}

// Next returns the next row that is not empty, or io.EOF.
func (r *Reader) Next() (Row, error) {
	if len(r.unread) == 0 {
		return r.source.nextFilled()
	}
	row := r.unread[0]
	r.unread = r.unread[1:]
	return row, nil
}

// Close does nothing: a Reader holds only memory, and does not own its file.
func (r *Reader) Close() error { return nil }

func (next source) nextFilled() (Row, error) {
	for {
		row, err := next()
		if err != nil {
			return Row{}, err
		}
		filled := row.Problem != nil
		for i, cell := range row.Cells {
			row.Cells[i] = strings.TrimFunc(cell, isPadding)
			if row.Cells[i] == "" {
				continue
			}
			filled = true
			if i >= MaxColumns {
				return Row{}, errTooWide(row.Line)
			}
		}
		if filled {
			row.Cells = row.Cells[:min(len(row.Cells), MaxColumns)]
			return row, nil
		}
	}
}

// head returns the first rows, and with an error those that came before it.
func (next source) head() ([]Row, error) {
	var rows []Row
	for len(rows) < HeadRows {
		row, err := next.nextFilled()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// isPadding includes what copying from a web page, joining files and exporting
// fixed-width fields leave around a value.
func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' || r == 0
}

func errNotATable() error {
	return problem.Invalid("not_a_table", "This is not a CSV, TSV, XLSX or JSON Lines file. Open it in a spreadsheet and save it as .xlsx.")
}

func errTooWide(line int) error {
	return problem.TooLarge("too_many_columns", "Line %s has more than %s columns.", strconv.Itoa(line), strconv.Itoa(MaxColumns))
}

func errRowTooLong(line int) error {
	return problem.TooLarge("row_too_long", "The row that starts on line %s is longer than 1 MB. Check for a quotation mark that is never closed.", strconv.Itoa(line))
}
