package sheetcli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// maxListed is how many changes, and how many problems, are printed.
const maxListed = 20

var english = new(i18n.Catalog).Printer(i18n.English)

// printable removes control characters, so that a file cannot send escape codes to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func printLayout(out io.Writer, layout sheet.Layout) {
	var read []string
	for _, role := range sheet.Upsert.Roles() {
		if index, ok := layout.Columns[role]; ok && strings.EqualFold(layout.Names[index], string(role)) {
			read = append(read, string(role))
		} else if ok {
			read = append(read, fmt.Sprintf("%s (from %s)", role, layout.Label(index)))
		}
	}
	for _, index := range layout.Attributes {
		read = append(read, "attribute "+layout.Label(index))
	}
	for _, column := range layout.Keys {
		read = append(read, layout.Label(column.Index))
	}
	fmt.Fprintln(out, printable("Reading: "+strings.Join(read, ", ")))
	file := layout.Describe()
	if len(file.UnreadColumns) > 0 {
		fmt.Fprintln(out, printable("Not read: "+strings.Join(file.UnreadColumns, ", ")))
	}
	if len(file.UnreadSheets) > 0 {
		fmt.Fprintln(out, printable("Sheets not read: "+strings.Join(file.UnreadSheets, ", ")))
	}
}

func (r importRun) printPreview(ctx context.Context, draft batch.Batch) error {
	changes, err := r.batches.Rows(ctx, draft.ID, batch.RowFilter{Outcomes: batch.Effective()}, 0, maxListed)
	if err != nil {
		return err
	}
	for _, row := range changes {
		fmt.Fprintln(r.Out, printable(fmt.Sprintf("  %s: %s", row.New.SKU, describeChange(row))))
	}
	if more := draft.Total() - len(changes); more > 0 {
		fmt.Fprintf(r.Out, "  and %d more\n", more)
	}
	listed := problemList{out: r.Out}
	for row, err := range r.importer.Objections(ctx, draft.ID, draft.Guarded > 0 && !r.Options.Confirm) {
		if err != nil {
			return err
		}
		listed.add(row)
	}
	listed.finish()
	printCounts(r.Out, draft.Counts)
	printOutdated(r.Out, draft.File.OutdatedRows)
	printErased(r.Out, draft.File.ErasedKeys)
	if draft.Followed > 0 {
		fmt.Fprintf(r.Out, "Rows whose new values a planned change will replace later: %d.\n", draft.Followed)
	}
	if draft.ShortHistories > 0 {
		fmt.Fprintf(r.Out, "Rows whose history is shorter than the window of the prior price: %d.\n", draft.ShortHistories)
	}
	if draft.Kind == batch.PlannedEdit { // in the zone that it was read in, which may not be the one meant
		fmt.Fprintf(r.Out, "The values take effect at %s.\n", r.spec.EffectiveAt.In(r.zone).Format("2006-01-02 15:04:05 MST"))
	}
	preceded, err := r.batches.CountPlannedFirst(ctx, draft)
	if preceded > 0 {
		fmt.Fprintf(r.Out, "Rows whose old price a planned change will replace first: %d.\n", preceded)
	}
	return err
}

func printOutdated(out io.Writer, rows int) {
	if rows > 0 {
		fmt.Fprintf(out, "Rows that are older than later edits, which stay: %d. To put back all the file's values, add --version-column none.\n", rows)
	}
}

func printErased(out io.Writer, erased map[string]int) {
	var keys []string
	for _, key := range slices.Sorted(maps.Keys(erased)) {
		keys = append(keys, fmt.Sprintf("%s (%d)", key, erased[key]))
	}
	if keys != nil {
		fmt.Fprintln(out, printable("Attributes that the file erases, and from how many products: "+strings.Join(keys, ", ")+
			". To keep them, head each column attributes.KEY instead."))
	}
}

func describeChange(row batch.Row) string {
	if row.Outcome == batch.Created {
		return fmt.Sprintf("new, %s %s", row.New.PriceText(), row.New.Currency)
	}
	var changes []string
	for field := range row.Fields.Each() {
		change := fmt.Sprintf("%s %q -> %q", field, catalog.Excerpt(row.Old.Text(field)), catalog.Excerpt(row.New.Text(field)))
		if percent, ok := row.PercentChange(); ok && field == catalog.FieldPrice {
			change = fmt.Sprintf("%s -> %s %s (%+.1f%%)", row.Old.PriceText(), row.New.PriceText(), row.New.Currency, percent)
		}
		changes = append(changes, change)
	}
	return strings.Join(changes, ", ")
}

// problemList prints the first rows that are faulty or unconfirmed, and counts the rest.
type problemList struct {
	out   io.Writer
	count int
}

func (l *problemList) add(row batch.Row) {
	if l.count++; l.count <= maxListed {
		fmt.Fprintln(l.out, printable(fmt.Sprintf("Line %d: %s", row.Line, sheet.Explain(row, english))))
	}
}

func (l *problemList) finish() {
	if l.count > maxListed {
		fmt.Fprintf(l.out, "And %d more lines; --problems FILE saves the faulty ones.\n", l.count-maxListed)
	}
}

func printCounts(out io.Writer, counts batch.Counts) {
	fmt.Fprintf(out, "%d changed, %d created, %d unchanged, %d unmatched, %d invalid, %d in conflict.\n",
		counts.Changed, counts.Created, counts.Unchanged+counts.Repeated, counts.Unmatched, counts.Invalid, counts.Conflicts)
	if counts.Guarded > 0 {
		fmt.Fprintf(out, "Rows with a warning: %d.\n", counts.Guarded)
	}
	if counts.InSale > 0 {
		fmt.Fprintf(out, "In a running sale, which hides the change until it ends: %d.\n", counts.InSale)
	}
}

// withFlagHint replaces a refusal, whose rows have been printed, with the flag that overrides it.
func withFlagHint(err error) error {
	refusal, refused := errors.AsType[*batch.Refusal](err)
	switch {
	case !refused:
		return err
	case refusal.NeedsConfirm():
		err = errUnconfirmed(refusal.Count)
	default:
		err = errFaulty(refusal.Count)
	}
	// A log of standard error alone should still name a cause.
	return fmt.Errorf("%w. Line %d: %s", err, refusal.Rows[0].Line, printable(sheet.Explain(refusal.Rows[0], english)))
}

// checkAnyTaken keeps a script from taking a file of nothing but problem rows for a success.
func checkAnyTaken(counts batch.Counts) error {
	if counts.Rows() == counts.Faulty() {
		return errors.New("no row of the file could be taken")
	}
	return nil
}

func errFaulty(rows int) error {
	return fmt.Errorf("rows with problems: %d; correct them, or leave them out with --skip-errors", rows)
}

func errUnconfirmed(rows int) error {
	return fmt.Errorf("prices that need confirmation: %d; if they are right, add --confirm", rows)
}

// withFlagNames names the flag at fault, where a problem names a form's field.
func withFlagNames(err error) error {
	var worded []error
	for _, p := range problem.All(err) {
		if p.Field != "" {
			p = p.On("--" + strings.ReplaceAll(p.Field, "_", "-"))
		}
		worded = append(worded, errors.New(printable(p.Error())))
	}
	if worded == nil {
		return err
	}
	return errors.Join(worded...)
}
