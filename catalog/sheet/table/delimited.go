package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/internal/problem"
)

// separators are in order of preference. The comma comes late because it also
// stands inside prices: "A;12,5" has two cells.
const separators = "\t;|,，"

// findSeparator prefers the separator that reveals a header, and then the one
// that splits most of the first rows.
func findSeparator(sample []byte, options Options) rune {
	best, bestScore := ',', 0
	for _, separator := range separators {
		// The sample may end inside a row, so an error only ends the count.
		d := newDelimited(bytes.NewReader(bytes.ToValidUTF8(sample, nil)), separator, legibility{})
		rows, _ := source(d.next).head()
		score := 0
		for _, row := range rows {
			if len(row.Cells) > 1 {
				score++
			}
		}
		if score > 0 && options.hasHeader(rows) {
			score += HeadRows
		}
		if score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

// delimited reads CSV strictly, and gives a row that fails a second chance by
// itself. Reading the whole file with LazyQuotes would let one unclosed quote
// swallow the rows after it in silence.
type delimited struct {
	csv        *csv.Reader
	tape       *tape
	legibility legibility
	nextLine   int
	// padding matches spaces between a quoted cell and the separator before or after it.
	padding *regexp.Regexp
}

func newDelimited(text io.Reader, separator rune, check legibility) *delimited {
	quoted := regexp.QuoteMeta(string(separator))
	d := &delimited{
		tape: &tape{from: text}, legibility: check, nextLine: 1,
		padding: regexp.MustCompile(`(^|` + quoted + `) *("(?:[^"]|"")*") *`),
	}
	d.csv = newCSVReader(d.tape, separator)
	return d
}

func newCSVReader(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t' // it would trim the tab of an empty cell
	return reader
}

func (d *delimited) next() (Row, error) {
	cells, err := d.csv.Read()
	raw := d.tape.cut(d.csv.InputOffset())
	row := bytes.TrimLeft(raw, "\n")
	line := d.nextLine + len(raw) - len(row)
	d.nextLine += bytes.Count(raw, []byte("\n"))

	var syntax *csv.ParseError
	switch {
	case errors.Is(err, errTapeFull), len(row) > MaxRowBytes:
		return Row{}, errRowTooLong(line)
	case err != nil && !errors.As(err, &syntax):
		return Row{}, err
	}
	if err := d.legibility.check(row, line); err != nil {
		return Row{}, err
	}
	if syntax != nil {
		if cells, err = d.reread(row); err != nil {
			return Row{}, problem.Invalid("bad_quotes", "The row that starts on line %s has a quotation mark that is not closed, or text after a closing one.", strconv.Itoa(line))
		}
	}
	for i, cell := range cells {
		cells[i] = unguard(cell)
	}
	return Row{Line: line, Cells: cells}, nil
}

// reread accepts what people type and has one meaning: spaces around a quoted
// cell, and an inch mark in an unquoted one.
func (d *delimited) reread(row []byte) ([]string, error) {
	row = d.padding.ReplaceAll(bytes.TrimSuffix(row, []byte("\n")), []byte("$1$2"))
	cells, err := newCSVReader(bytes.NewReader(row), d.csv.Comma).Read()
	if !errors.Is(err, csv.ErrBareQuote) {
		return cells, err
	}
	lazy := newCSVReader(bytes.NewReader(append(row, '\n')), d.csv.Comma)
	lazy.LazyQuotes = true
	cells, err = lazy.Read()
	if err == nil && strings.HasSuffix(cells[len(cells)-1], "\n") {
		return nil, csv.ErrQuote
	}
	return cells, err
}

// tape keeps the bytes of the row being read, and bounds them.
type tape struct {
	from   io.Reader
	kept   []byte
	offset int64 // of kept[0] in the text
}

var errTapeFull = errors.New("row too long")

func (t *tape) Read(p []byte) (int, error) {
	if len(t.kept) > MaxRowBytes {
		return 0, errTapeFull
	}
	n, err := t.from.Read(p)
	t.kept = append(t.kept, p[:n]...)
	return n, err
}

// cut returns and forgets everything before an offset.
func (t *tape) cut(offset int64) []byte {
	n := offset - t.offset
	cut := t.kept[:n:n]
	t.kept, t.offset = t.kept[n:], offset
	return cut
}
