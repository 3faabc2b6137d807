package sheetcli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/table"
)

// load runs an upsert. size is negative if it is not known.
func (r importRun) load(ctx context.Context, content io.Reader, size int64) error {
	file, err := sheet.OpenContext(ctx, content, r.Choices)
	if err != nil {
		return err
	}
	defer file.Close()
	if file.Table.Format == table.XLSX {
		size = -1 // it has been read whole, so bytes say nothing of progress
	}
	printLayout(r.Out, file.Layout)
	columns := len(file.Names)

	progress := newProgress(r.Terminal, size)
	listed := problemList{out: r.Out}
	var loaded sheet.Loaded
	err = r.withProblemFile(file.Layout, func(save func(batch.Row, []string) error) (err error) {
		loaded, err = r.importer.Load(ctx, file, sheet.Load{
			Spec: r.spec, Options: r.Options, DryRun: r.DryRun,
			OnProgress: progress.show,
			OnObjection: func(row batch.Row, cells []string) error {
				progress.clear()
				listed.add(row)
				return save(row, cells)
			},
		})
		return err
	})
	progress.clear()
	listed.finish()
	if len(file.Names) > columns { // JSON Lines may bring new keys on any line
		printLayout(r.Out, file.Layout)
	}
	if loaded.Line > 0 {
		printCounts(r.Out, loaded.Counts)
		printOutdated(r.Out, loaded.OutdatedRows)
		printErased(r.Out, loaded.ErasedKeys)
	}
	return r.reportLoad(ctx, loaded, err)
}

func (r importRun) reportLoad(ctx context.Context, loaded sheet.Loaded, err error) error {
	switch count := len(loaded.Batches); {
	case count == 0 && ctx.Err() == nil && len(loaded.Waiting) == 0:
		fmt.Fprintln(r.Out, "Nothing was changed.")
	case count == 1:
		fmt.Fprintf(r.Out, "Applied as batch %d.\n", loaded.Batches[0])
	case count > 1:
		fmt.Fprintf(r.Out, "Applied as %d batches, %d to %d.\n", count, loaded.Batches[0], loaded.Batches[count-1])
	}
	for _, id := range loaded.Waiting {
		printWaiting(r.Out, id)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return errors.New("interrupted; run the same command again to finish")
	case err != nil && len(loaded.Batches) > 0:
		fmt.Fprintf(r.Out, "Stopped after line %d. Running it again passes over what is loaded.\n", loaded.Line)
	case err == nil && r.DryRun && loaded.Faulty() > 0 && !r.Options.SkipErrors:
		return errFaulty(loaded.Faulty())
	case err == nil && loaded.Unconfirmed > 0:
		return errUnconfirmed(loaded.Unconfirmed)
	case err == nil:
		return checkAnyTaken(loaded.Counts)
	}
	return withFlagHint(err)
}

// withProblemFile gives work a way to save problem rows, and keeps those that it
// saved even if it fails, since they are often why.
func (r importRun) withProblemFile(layout sheet.Layout, work func(save func(batch.Row, []string) error) error) error {
	if r.ProblemsPath == "" {
		return work(func(batch.Row, []string) error { return nil })
	}
	var failure error
	err := writeFile(r.ProblemsPath, func(to io.Writer) error {
		writer, err := sheet.NewProblemWriter(to, formatOf(r.ProblemsPath), english, layout)
		if err != nil {
			return err
		}
		defer writer.Close()
		failure = work(writer.Add)
		return writer.Finish()
	})
	return errors.Join(failure, err)
}
