package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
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
		d := newDelimited(bytes.NewReader(bytes.ToValidUTF8(sample, nil)), separator, encodingCheck{})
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

// delimited reads CSV strictly, and then retries a row that fails by itself,
// more leniently. Reading the whole file with LazyQuotes would let one unclosed quote
// swallow the rows after it in silence.
type delimited struct {
	csv           *csv.Reader
	recorder      *recorder
	encodingCheck encodingCheck
	nextLine      int
	lastWidth     int
	// padding matches spaces between a quoted cell and the separator before or after it.
	padding *regexp.Regexp
}

func newDelimited(text io.Reader, separator rune, check encodingCheck) *delimited {
	quoted := regexp.QuoteMeta(string(separator))
	d := &delimited{
		recorder: &recorder{from: text}, encodingCheck: check, nextLine: 1,
		padding: regexp.MustCompile(`(^|` + quoted + `) *("(?:[^"]|"")*") *`),
	}
	d.csv = newCSVReader(d.recorder, separator)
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
	raw := d.recorder.cut(d.csv.InputOffset())
	row := bytes.TrimLeft(raw, "\n")
	line := d.nextLine + len(raw) - len(row)
	d.nextLine += bytes.Count(raw, []byte("\n"))

	var syntax *csv.ParseError
	switch {
	case errors.Is(err, errRecorderFull), len(row) > MaxRowBytes:
		return Row{}, errRowTooLong(line)
	case err != nil && !errors.As(err, &syntax):
		return Row{}, err
	}
	if err := d.encodingCheck.check(row, line); err != nil {
		return Row{}, err
	}
	if syntax != nil {
		if cells, err = d.reread(row); err != nil {
			return Row{}, problem.Invalid("bad_quotes", "The row that starts on line %s has a quotation mark that is not closed, or text after a closing one.", strconv.Itoa(line))
		}
	}
	if swallowsRows(cells, string(d.csv.Comma), d.lastWidth) {
		last := line + bytes.Count(bytes.TrimRight(row, "\n"), []byte("\n"))
		return Row{}, problem.Invalid("bad_quotes", "A quotation mark on line %s is closed only on line %s, which makes one cell of what look like several rows. Remove it or, if the cell is meant, save the file as .xlsx.",
			strconv.Itoa(line), strconv.Itoa(last))
	}
	d.lastWidth = len(cells)
	for i, cell := range cells {
		cells[i] = unescapeFormula(cell)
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

var numberLike = regexp.MustCompile(`^\D{0,4}\d[\d.,' ]{0,20}\D{0,4}$`)

// swallowsRows spots a stray quotation mark that an inch mark closes on a later
// line. That is valid CSV, but gives the first row the last one's price. Without
// the marks, the first line would be as wide as other rows, and a later one would
// have a number in the same column, or the inch mark there.
func swallowsRows(cells []string, separator string, usualWidth int) bool {
	for at, cell := range cells {
		firstLine, rest, multiline := strings.Cut(cell, "\n")
		width := at + 1 + strings.Count(firstLine, separator)
		if !multiline || (width != len(cells) && width != usualWidth) || width > MaxColumns {
			continue
		}
		if width > at+1 && endsAtInchMark(rest, separator, at) {
			return true
		}
		first := slices.Concat(cells[:at], strings.Split(firstLine, separator))
		for line := range strings.Lines(rest) {
			later := strings.Split(line, separator)
			if !strings.HasSuffix(line, "\n") {
				later = append(later, cells[at+1:]...)
			}
			if len(later) == width && shareANumberColumn(first, later) {
				return true
			}
		}
	}
	return false
}

// endsAtInchMark reports whether the last line of text is the start of a row, up
// to a digit in the given column. Prose has a space after its commas.
func endsAtInchMark(text, separator string, column int) bool {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.TrimRight(line, "0123456789") != line && strings.Count(line, separator) == column && !strings.Contains(line, separator+" ")
}

func shareANumberColumn(a, b []string) bool {
	for i := range a {
		if numberLike.MatchString(a[i]) && numberLike.MatchString(b[i]) {
			return true
		}
	}
	return false
}

// recorder keeps the bytes of the row being read, and bounds them.
type recorder struct {
	from   io.Reader
	kept   []byte
	offset int64 // of kept[0] in the text
}

var errRecorderFull = errors.New("row too long")

func (r *recorder) Read(p []byte) (int, error) {
	if len(r.kept) > MaxRowBytes {
		return 0, errRecorderFull
	}
	n, err := r.from.Read(p)
	r.kept = append(r.kept, p[:n]...)
	return n, err
}

// cut returns and forgets everything before an offset.
func (r *recorder) cut(offset int64) []byte {
	n := offset - r.offset
	cut := r.kept[:n:n]
	r.kept, r.offset = r.kept[n:], offset
	return cut
}
