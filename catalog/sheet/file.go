package sheet

import (
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

// File is a file being read as rows of products.
type File struct {
	// Table has the file's format, sheets and first rows.
	Table *table.Reader
	Layout
	choices Choices
	content countingReader
	// headerSigns holds the currency that a price column's header names.
	headerSigns map[Role]Sign
	// width is how many cells a row should have.
	width int
	// keysHandled is how many of a JSON Lines file's keys have been given a role or passed over.
	keysHandled int
	// synonyms are late keys that name a role which another key already has.
	synonyms []synonym
	variants variants
}

// Open is OpenContext for reading that is never cancelled.
func Open(content io.Reader, choices Choices) (*File, error) {
	return OpenContext(context.Background(), content, choices)
}

// OpenContext reads a file's first rows and settles its layout. With an error it
// still returns what it found out, to show beside the choices that remain; the
// File is then already closed. Once ctx is done, reading fails with its error.
func OpenContext(ctx context.Context, content io.Reader, choices Choices) (*File, error) {
	f := &File{Table: &table.Reader{}, choices: choices, content: countingReader{Reader: content}, headerSigns: map[Role]Sign{}}
	if err := choices.check(); err != nil {
		return f, err
	}
	var err error
	f.Table, err = table.OpenContext(ctx, &f.content, table.Options{
		Encoding: choices.Encoding,
		Sheet:    choices.Sheet,
		IsHeader: func(cells []string) bool { return choices.headerScore(cells) >= minHeaderScore },
	})
	if err != nil {
		return f, err
	}
	if f.Layout, err = layOut(f.Table, choices); err == nil && len(f.FirstRows()) == 0 && len(f.Table.Head) < table.HeadRows {
		err = problem.Invalid("no_rows", "The file has a header, but no rows below it.")
	}
	for role, index := range f.Columns {
		f.headerSigns[role] = f.headers[index].sign
	}
	if err != nil {
		return f, errors.Join(err, f.Close())
	}
	f.width, f.keysHandled = f.usualWidth(), len(f.Names)
	f.variants = f.newVariants(choices.Purpose)
	return f, nil
}

// Close releases what Open took. It does not close the content.
func (f *File) Close() error { return f.Table.Close() }

// FirstRows returns the first rows of products, without reading on.
func (f *File) FirstRows() []table.Row {
	var rows []table.Row
	variants := f.newVariants(f.choices.Purpose)
	for _, row := range f.Table.Head {
		if f.isProductRow(row) {
			rows = append(rows, variants.complete(row))
		}
	}
	return rows
}

// Next returns the next row of a product, or io.EOF.
func (f *File) Next() (table.Row, error) {
	for {
		row, err := f.Table.Next()
		if err != nil {
			return row, err
		}
		f.assignNewKeys()
		if row.Problem == nil {
			row.Problem = f.checkSynonyms(row)
		}
		if !f.isProductRow(row) {
			continue
		}
		if f.Table.Format == table.CSV && f.isShifted(row) {
			row.Problem = problem.Invalid("too_many_cells", "This row has more cells than the file has columns. Put quotation marks around a value that contains “%s”, such as a price.",
				string(f.Table.Separator))
		}
		return f.variants.complete(row), nil
	}
}

// isProductRow passes over the header, what is above it, its repeats on later
// pages, and rows with nothing in a column that is read.
func (f *File) isProductRow(row table.Row) bool {
	if row.Problem != nil {
		return true
	}
	filled, repeatsHeader := false, f.HeaderLine != NoHeader
	for _, index := range f.Columns {
		filled = filled || row.Cell(index) != ""
		repeatsHeader = repeatsHeader && row.Cell(index) == f.Names[index]
	}
	return row.Line > f.HeaderLine && (len(f.Columns) == 0 || (filled && !repeatsHeader))
}

// usualWidth is the header's, or else that of the narrowest row with every column read.
func (f *File) usualWidth() int {
	width := len(f.Names)
	for _, row := range f.Table.Head {
		if row.Line == f.HeaderLine {
			return len(row.Cells)
		}
		if f.HeaderLine == NoHeader && len(row.Cells) > f.lastColumn() {
			width = min(width, len(row.Cells))
		}
	}
	return width
}

func (f *File) lastColumn() int {
	last := 0
	for _, index := range f.Columns {
		last = max(last, index)
	}
	return last
}

var splitPrice = regexp.MustCompile(`^\D*\d+,(\d{1,3}|\d{3}\.\d+)\D*$`)

// isShifted spots an unquoted separator, which would turn "A,12,50" into a
// price of 12. Extra cells that are empty count only if the price looks split.
func (f *File) isShifted(row table.Row) bool {
	extra := row.Cells[min(f.width, len(row.Cells)):]
	if slices.ContainsFunc(extra, func(cell string) bool { return cell != "" }) {
		return true
	}
	price, ok := f.Columns[RolePrice]
	if !ok {
		price, ok = f.Columns[RoleCost]
	}
	unnamedNext := f.HeaderLine != NoHeader && price+1 < len(f.Names) && f.Names[price+1] == ""
	return ok && f.Table.Separator == ',' && (len(extra) > 0 || unnamedNext) && splitPrice.MatchString(row.Cell(price)+","+row.Cell(price+1))
}

// attributeName returns the key under which a column becomes an attribute.
func (f *File) attributeName(index int) string {
	if f.Names[index] == "" {
		return "column_" + strconv.Itoa(index+1)
	}
	return f.Names[index]
}

type countingReader struct {
	io.Reader
	bytes int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}
