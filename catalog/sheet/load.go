package sheet

import (
	"context"
	"errors"
	"io"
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
	seen := newSeen()
	next, readErr := file.readPart(load.BatchRows, seen)
	for readErr == nil && len(next.rows) > 0 {
		// The file is read on while the database works.
		current := next
		var reading sync.WaitGroup
		reading.Go(func() { next, readErr = file.readPart(load.BatchRows, seen) })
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

func (f *File) readPart(most int, seen seen) (part, error) {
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
		p.rows, p.items = append(p.rows, row), append(p.items, f.Item(row))
	}
	seen.refuseClashes(p.items)
	p.bytes = f.content.bytes
	return p, nil
}

func (im *Importer) loadPart(ctx context.Context, load Load, p part, loaded *Loaded) error {
	items, err := im.withoutUnchanged(ctx, p.items)
	if err != nil {
		return err
	}
	var b batch.Batch
	if len(items) > 0 {
		b, err = im.submit(ctx, load, items, p.rows)
	}
	if err == nil || b.State.Committed() {
		loaded.add(b, len(p.rows)-len(items))
		loaded.Line, loaded.Bytes = p.rows[len(p.rows)-1].Line, p.bytes
	}
	return err
}

// withoutUnchanged makes a second run cost only reads, and keeps a nightly
// load's batches down to what changed.
func (im *Importer) withoutUnchanged(ctx context.Context, items []batch.Item) ([]batch.Item, error) {
	var ids []int64
	var skus []string
	for _, item := range items {
		if item.ID != 0 {
			ids = append(ids, item.ID)
		} else {
			skus = append(skus, catalog.Excerpt(item.SKU))
		}
	}
	byID, err := im.products.ByIDs(ctx, ids)
	if err != nil {
		return nil, err
	}
	bySKU, err := im.products.BySKUs(ctx, skus)
	if err != nil {
		return nil, err
	}
	changing := items[:0]
	for _, item := range items {
		product, found := byID[item.ID]
		if item.ID == 0 {
			product, found = bySKU[catalog.SKUKey(item.SKU)]
		}
		if !found || !leavesAlone(item, product.Values) {
			changing = append(changing, item)
		}
	}
	return changing, nil
}

func leavesAlone(item batch.Item, current catalog.Values) bool {
	if item.Problem != nil || (item.SKU != "" && catalog.SKUKey(item.SKU) != catalog.SKUKey(current.SKU)) {
		return false
	}
	next, err := item.Set.Apply(current)
	return err == nil && next == current && (item.Check == nil || item.Check(next) == nil)
}

func (im *Importer) submit(ctx context.Context, load Load, items []batch.Item, rows []table.Row) (batch.Batch, error) {
	b, err := im.batches.Stage(ctx, load.Spec, batch.ItemsOf(items...))
	if err != nil {
		return b, err
	}
	if !load.DryRun {
		_, err = im.batches.Vet(ctx, b, load.Options)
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
