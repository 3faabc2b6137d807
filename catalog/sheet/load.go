package sheet

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet/table"
)

// A Load takes a catalogue of any size, a batch at a time.
//
// It keeps no record of how far it got, and needs none: a row that the catalogue
// already matches is passed over, so running it again finishes the job.
type Load struct {
	Spec    batch.Spec
	Options batch.Options
	// DryRun checks every row and changes nothing.
	DryRun bool
	// BatchRows is how many rows are read for each batch. Zero means 10,000.
	BatchRows int
	// OnObjection is told of each row that is faulty or unconfirmed, with its cells.
	OnObjection func(row batch.Row, cells []string) error
	// OnProgress is told the totals after each batch.
	OnProgress func(Loaded)
}

// Loaded is how far a Load has got.
type Loaded struct {
	batch.Counts
	// Line is the last line that has been dealt with.
	Line int
	// Bytes is about how far into a text file that is.
	Bytes int64
	// Batches are those applied, in order.
	Batches []int64
	// Waiting are those that await approval instead.
	Waiting []int64
	// Unconfirmed counts the rows that stop a dry run's batches for want of Options.Confirm.
	Unconfirmed int
	// OutdatedRows is the sum of the batches' batch.File.OutdatedRows.
	OutdatedRows int
	// ErasedKeys is the sum of their batch.File.ErasedKeys.
	ErasedKeys map[string]int
}

const (
	defaultBatchRows = 10_000
	// maxBatchBytes keeps memory level when rows are long.
	maxBatchBytes = 8 << 20
)

// Load reads file to its end. After an error, the batches before it stay applied.
func (im *Importer) Load(ctx context.Context, file *File, load Load) (Loaded, error) {
	if load.BatchRows <= 0 {
		load.BatchRows = defaultBatchRows
	}
	load.Spec = file.complete(load.Spec)
	var loaded Loaded
	repeats := newDuplicates()
	next, readErr := im.readPart(ctx, file, load.BatchRows, repeats)
	for readErr == nil && len(next.rows) > 0 {
		// The file is read on while the database works.
		current := next
		var reading sync.WaitGroup
		reading.Go(func() { next, readErr = im.readPart(ctx, file, load.BatchRows, repeats) })
		err := im.loadPart(ctx, load, current, &loaded)
		reading.Wait()
		if err != nil {
			return loaded, err
		}
		if load.OnProgress != nil {
			load.OnProgress(loaded)
		}
	}
	return loaded, readErr
}

// part is one batch's worth of rows, and what each asks for.
type part struct {
	rows  []table.Row
	items []batch.Item
	bytes int64 // read from the file by the end of this part
}

func (im *Importer) readPart(ctx context.Context, f *File, most int, repeats duplicates) (part, error) {
	var p part
	for size := 0; len(p.rows) < most && size < maxBatchBytes; {
		row, err := f.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return part{}, err
		}
		const stringHeader = 16
		for _, cell := range row.Cells {
			size += stringHeader + len(cell)
		}
		p.rows = append(p.rows, row)
	}
	var err error
	p.items, err = im.items(ctx, f, p.rows)
	repeats.check(p.items)
	p.bytes = f.content.bytes
	return p, err
}

func (im *Importer) loadPart(ctx context.Context, load Load, p part, loaded *Loaded) error {
	items, err := im.withoutUnchanged(ctx, p.items)
	if err != nil {
		return err
	}
	var b batch.Batch
	if len(items) > 0 {
		b, err = im.submit(ctx, load, items, p.rows, loaded)
	}
	if err == nil || b.State.Committed() || b.State == batch.AwaitingApproval {
		loaded.add(b, len(p.rows)-len(items))
		loaded.Line, loaded.Bytes = p.rows[len(p.rows)-1].Line, p.bytes
	}
	return err
}

// withoutUnchanged makes a second run cost only reads, and keeps a nightly
// load's batches down to what changed.
func (im *Importer) withoutUnchanged(ctx context.Context, items []batch.Item) ([]batch.Item, error) {
	found, err := im.lookUp(ctx, items)
	return slices.DeleteFunc(items, func(item batch.Item) bool {
		product, exists := found.productOf(item)
		// A withdrawn product may be one whose load was undone, and is now loaded again.
		return exists && product.Status != catalog.Withdrawn && changesNothing(item, product.Values)
	}), err
}

func changesNothing(item batch.Item, current catalog.Values) bool {
	if item.Problem != nil || (item.SKU != "" && catalog.SKUKey(item.SKU) != catalog.SKUKey(current.SKU)) {
		return false
	}
	next, err := item.Set.Apply(current)
	return err == nil && next == current && hasKeys(current.Attributes, item.Attributes) && (item.Check == nil || item.Check(next) == nil)
}

func (im *Importer) submit(ctx context.Context, load Load, items []batch.Item, rows []table.Row, loaded *Loaded) (batch.Batch, error) {
	b, err := im.batches.Stage(ctx, load.Spec, batch.ItemsOf(items...))
	if err != nil {
		return b, err
	}
	_, err = im.batches.Vet(ctx, b, load.Options)
	if refusal, refused := errors.AsType[*batch.Refusal](err); refused && load.DryRun {
		if refusal.NeedsConfirm() {
			loaded.Unconfirmed += refusal.Count
		}
		err = nil // a dry run goes on, to list every problem
	}
	if applies := !load.DryRun && err == nil && b.Total() > 0; applies {
		b, err = im.batches.Apply(ctx, b.ID, load.Options)
	}
	// Reported after the apply, which may find rows that were edited meanwhile.
	if ctx.Err() == nil && load.OnObjection != nil {
		err = errors.Join(err, im.reportObjections(ctx, b, load, rows))
	}
	if b.State.Pending() {
		err = errors.Join(err, im.batches.Discard(context.WithoutCancel(ctx), b.ID))
	}
	return b, err
}

func (im *Importer) reportObjections(ctx context.Context, b batch.Batch, load Load, rows []table.Row) error {
	if b.Faulty() == 0 && (b.Guarded == 0 || load.Options.Confirm) {
		return nil
	}
	for row, err := range im.Objections(ctx, b.ID, !load.Options.Confirm) {
		if err != nil {
			return err
		}
		for rows[0].Line < row.Line {
			rows = rows[1:]
		}
		if err := load.OnObjection(row, rows[0].Cells); err != nil {
			return err
		}
	}
	return nil
}

func (l *Loaded) add(b batch.Batch, unchanged int) {
	if b.State.Committed() {
		l.Batches = append(l.Batches, b.ID)
	}
	if b.State == batch.AwaitingApproval {
		l.Waiting = append(l.Waiting, b.ID)
	}
	if b.File != nil {
		l.OutdatedRows += b.File.OutdatedRows
		for key, products := range b.File.ErasedKeys {
			if l.ErasedKeys == nil {
				l.ErasedKeys = map[string]int{}
			}
			l.ErasedKeys[key] += products
		}
	}
	l.Created += b.Created
	l.Changed += b.Changed
	l.Unchanged += b.Unchanged + unchanged
	l.Repeated += b.Repeated
	l.Unmatched += b.Unmatched
	l.Invalid += b.Invalid
	l.Conflicts += b.Conflicts
	l.Guarded += b.Guarded
	l.InSale += b.InSale
}
