// Package sheetcli runs `shelflife import` and `shelflife export`: what is
// printed, what is asked, and which files are written.
package sheetcli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/settings"
)

// Terminal is where a command talks to its user.
type Terminal struct {
	In       io.Reader
	Out, Err io.Writer
	// Attended says that a person can answer questions and watch progress.
	Attended bool
}

// Stream is the path that stands for the terminal's input or output.
const Stream = "-"

// Import is one run of `shelflife import`.
type Import struct {
	Path    string
	Choices sheet.Choices
	Actor   string
	Note    string
	// StartsAt and EndsAt plan a sale, and EffectiveAt a lasting change. They are read in the shop's zone.
	StartsAt, EndsAt string
	EffectiveAt      string
	Options          batch.Options
	// DryRun only shows the preview. Draft also keeps it, for the console.
	DryRun, Draft bool
	// Yes applies without asking, as an unattended run always does.
	Yes bool
	// ProblemsPath, if set, receives the problem rows.
	ProblemsPath string
}

// importRun is an Import with all that it works on.
type importRun struct {
	Import
	Terminal
	batches  *batch.Store
	importer *sheet.Importer
	spec     batch.Spec
	zone     *time.Location
}

// Run imports the file: as one batch, or for an upsert as many as it takes.
func (i Import) Run(ctx context.Context, db *database.DB, terminal Terminal, log *slog.Logger) error {
	shop, err := settings.Read(ctx, db)
	if err != nil {
		return err
	}
	r := importRun{Import: i, Terminal: terminal, zone: shop.Location(), batches: batch.NewStore(db, func() settings.Settings { return shop }, log)}
	defer r.batches.Close(ctx)
	r.importer = sheet.NewImporter(catalog.NewStore(db), r.batches)
	if r.spec, err = i.batchSpec(shop); err != nil {
		return withFlagNames(err)
	}
	r.Choices = i.Choices.For(r.spec)
	content, size := terminal.In, int64(-1)
	if i.Path != Stream {
		file, err := os.Open(i.Path)
		if err != nil {
			return err
		}
		defer file.Close()
		if content, size = file, sizeOf(file); isSameFile(file, i.ProblemsPath) {
			return errors.New("--problems names the file being imported, which it would overwrite")
		}
	}
	if i.Choices.Purpose == sheet.Upsert && !i.Draft {
		return withFlagNames(r.load(ctx, content, size))
	}
	return withFlagNames(r.importBatch(ctx, content))
}

func (i Import) batchSpec(shop settings.Settings) (batch.Spec, error) {
	spec := batch.Spec{Actor: i.Actor, Note: i.Note}
	if i.Note == "" && i.Path != Stream {
		spec.Note = sheet.NoteFor(filepath.Base(i.Path))
	}
	var badPeriod, badTime error
	spec.StartsAt, spec.EndsAt, badPeriod = sale.ParsePeriod(i.StartsAt, i.EndsAt, shop.Location())
	spec.EffectiveAt, badTime = sale.ParseEffectiveAt(i.EffectiveAt, shop.Location())
	return spec, errors.Join(badPeriod, badTime)
}

func (r importRun) importBatch(ctx context.Context, content io.Reader) error {
	draft, layout, err := r.importer.Stage(ctx, content, r.Choices, r.spec)
	if err != nil {
		return err
	}
	printLayout(r.Out, layout)
	err = errors.Join(r.printPreview(ctx, draft), r.saveProblems(ctx, draft.ID, content))
	if err == nil && r.Draft {
		fmt.Fprintf(r.Out, "Kept as a draft. Review and apply it in the console, at /batches/%d.\n", draft.ID)
		return nil
	}
	if err == nil {
		_, err = r.batches.Vet(ctx, draft, r.Options)
		err = cmp.Or(err, checkAnyTaken(draft.Counts))
	}
	if err != nil || r.DryRun || draft.Total() == 0 || !r.askToApply(ctx) {
		fmt.Fprintln(r.Out, "Nothing was changed.")
		return errors.Join(withFlagHint(err), r.batches.Discard(context.WithoutCancel(ctx), draft.ID))
	}
	applied, err := r.batches.ApplyOrDiscard(ctx, draft.ID, r.Options)
	if err != nil {
		return withFlagHint(err)
	}
	if applied.State == batch.AwaitingApproval {
		printWaiting(r.Out, applied.ID)
		return nil
	}
	if applied.Kind == batch.PlannedEdit {
		fmt.Fprintf(r.Out, "Planned as batch %d, for %s. Until then it can be cancelled on its page in the console.\n", applied.ID, applied.EffectiveAt.Format(time.RFC3339))
		return nil
	}
	fmt.Fprintf(r.Out, "Applied as batch %d. Its page in the console says when customers will see it.\n", applied.ID)
	return nil
}

func printWaiting(out io.Writer, id int64) {
	fmt.Fprintf(out, "Batch %d awaits approval, and changes nothing until someone approves it in the console, at /batches/%[1]d.\n", id)
}

func (r importRun) askToApply(ctx context.Context) bool {
	if r.Yes || !r.Attended {
		return true
	}
	fmt.Fprint(r.Out, "Apply? [y/N] ")
	answered := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(r.In).ReadString('\n') // no answer is a no
		answered <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answered:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

func (r importRun) saveProblems(ctx context.Context, batchID int64, content io.Reader) error {
	if r.ProblemsPath == "" {
		return nil
	}
	var origin *sheet.Origin
	if file, ok := content.(io.ReadSeeker); ok {
		if _, err := file.Seek(0, io.SeekStart); err == nil { // a pipe cannot be read twice
			origin = &sheet.Origin{Content: file, Choices: r.Choices}
		}
	}
	return writeFile(r.ProblemsPath, func(to io.Writer) error {
		return r.importer.WriteProblems(ctx, to, formatOf(r.ProblemsPath), english, batchID, origin)
	})
}
