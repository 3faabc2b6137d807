package table

import (
	"bufio"
	"encoding/csv"
	"io"

	"github.com/shelflife/shelflife/internal/problem"
)

// Column describes a column to write.
type Column struct {
	Name string
	// Numeric columns hold plain decimals, which a workbook stores as numbers.
	Numeric bool
	// Width is in characters. Zero leaves it to the spreadsheet.
	Width int
}

// Writer writes rows below a header. No cell that it writes runs as a formula.
type Writer interface {
	Write(cells []string) error
	// Finish completes the file.
	Finish() error
	// Close releases temporary files, whether or not the file was finished.
	Close() error
}

// NewWriter starts a CSV or XLSX file.
func NewWriter(to io.Writer, format Format, columns []Column) (Writer, error) {
	if format == XLSX {
		return newWorkbookWriter(to, columns)
	}
	return newCSVWriter(to, columns)
}

// ParseFormat reads the name of a format that can be written. The default is CSV.
func ParseFormat(name string) (Format, error) {
	switch Format(name) {
	case CSV, "":
		return CSV, nil
	case XLSX:
		return XLSX, nil
	default:
		return "", problem.Invalid("unknown_format", "The format must be csv or xlsx, not %s.", name).On("format")
	}
}

// ContentType returns the media type of a format that can be written.
func (f Format) ContentType() string {
	if f == XLSX {
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	}
	return "text/csv; charset=utf-8"
}

type csvWriter struct {
	csv     *csv.Writer
	escaped []string
}

func newCSVWriter(to io.Writer, columns []Column) (*csvWriter, error) {
	// The buffer also holds the start back, so an early error leaves nothing written.
	buffered := bufio.NewWriterSize(to, 64<<10)
	// Without the byte-order mark, Excel reads the file in the system's code page.
	if _, err := buffered.WriteString("\ufeff"); err != nil {
		return nil, err
	}
	w := &csvWriter{csv: csv.NewWriter(buffered)} // which adopts the buffer, and flushes it
	header := make([]string, len(columns))
	for i, column := range columns {
		header[i] = column.Name
	}
	return w, w.Write(header)
}

func (w *csvWriter) Write(cells []string) error {
	w.escaped = w.escaped[:0]
	for _, cell := range cells {
		w.escaped = append(w.escaped, escapeFormula(cell))
	}
	return w.csv.Write(w.escaped)
}

func (w *csvWriter) Finish() error {
	w.csv.Flush()
	return w.csv.Error()
}

func (w *csvWriter) Close() error { return nil }
