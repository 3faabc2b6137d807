package sheet

import (
	"context"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/i18n"
)

// Objections yields a batch's faulty rows in order, and if asked those that a
// guard warns of too.
func (im *Importer) Objections(ctx context.Context, batchID int64, warnings bool) iter.Seq2[batch.Row, error] {
	filter := batch.RowFilter{Outcomes: batch.Faulty()}
	if warnings {
		filter = batch.RowFilter{}
	}
	return func(yield func(batch.Row, error) bool) {
		for row, err := range im.batches.AllRows(ctx, batchID, filter) {
			if (err != nil || len(row.Objections()) > 0) && !yield(row, err) {
				return
			}
		}
	}
}

// Explain says what is wrong with a row, each cause after its field's name.
func Explain(row batch.Row, printer i18n.Printer) string {
	var causes []string
	for _, p := range row.Objections() {
		cause := printer.Say(p.Phrase)
		if p.Field != "" {
			cause = p.Field + ": " + cause
		}
		causes = append(causes, cause)
	}
	return strings.Join(causes, " ")
}

// ProblemWriter writes rows that were refused: line and cause, and then the row
// as it was given, so that the file can be corrected and imported in its turn.
type ProblemWriter struct {
	table.Writer
	printer i18n.Printer
}

// NewProblemWriter starts a file of problem rows that came from a file of this layout.
func NewProblemWriter(to io.Writer, format table.Format, printer i18n.Printer, layout Layout) (*ProblemWriter, error) {
	columns := []table.Column{{Name: printer.Sprintf("Line"), Numeric: true}, {Name: printer.Sprintf("Problem"), Width: 70}}
	for index, name := range layout.Names {
		if name == "" {
			name = string(layout.RoleOf(index))
		}
		columns = append(columns, table.Column{Name: name, Width: 16})
	}
	writer, err := table.NewWriter(to, format, columns)
	return &ProblemWriter{Writer: writer, printer: printer}, err
}

// Add writes one row, whose cells are those of the file that it came from.
func (w *ProblemWriter) Add(row batch.Row, cells []string) error {
	return w.Write(append([]string{strconv.Itoa(row.Line), Explain(row, w.printer)}, cells...))
}

// Origin is the file that a batch was staged from, and how it was read.
type Origin struct {
	Content io.Reader
	Choices Choices
}

// WriteProblems writes a batch's faulty rows. Without an origin, which may be
// nil, all that is known of each row's cells is its SKU.
func (im *Importer) WriteProblems(ctx context.Context, to io.Writer, format table.Format, printer i18n.Printer, batchID int64, origin *Origin) error {
	release, err := im.slots.acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	layout := Layout{Names: []string{string(RoleSKU)}}
	var file *File
	if origin != nil {
		if file, err = OpenContext(ctx, origin.Content, origin.Choices); err != nil {
			return err
		}
		defer file.Close()
		layout = file.Layout
	}
	writer, err := NewProblemWriter(to, format, printer, layout)
	if err != nil {
		return err
	}
	defer writer.Close()
	for row, err := range im.Objections(ctx, batchID, false) {
		cells := []string{row.New.SKU}
		if err == nil && file != nil {
			cells, err = file.skipTo(row)
		}
		if err == nil {
			err = writer.Add(row, cells)
		}
		if err != nil {
			return err
		}
	}
	return writer.Finish()
}

// skipTo reads on to the line that a batch's row came from.
func (f *File) skipTo(wanted batch.Row) ([]string, error) {
	for {
		row, err := f.Next()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("the batch has a line that its file has not")
		}
		if err != nil || row.Line == wanted.Line {
			return row.Cells, err
		}
	}
}
