package batch

import (
	"cmp"
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
)

// stageChunk is how many items are looked up, and their rows written, at a time.
const stageChunk = 500

// A stager turns one batch's items into rows.
type stager struct {
	store    *Store
	batch    Batch
	spec     Spec
	settings settings.Settings
	now      time.Time

	rows, withoutID, hints, outdated int
	duplicates                       duplicates
	lookup                           // of the present chunk
	// erased counts, by key, the products from which a file removes an attribute.
	erased map[string]int

	// One chunk is written while the next is read and looked up.
	writing  sync.WaitGroup
	writeErr error
}

func newStager(s *Store, b Batch, spec Spec) *stager {
	return &stager{store: s, batch: b, spec: spec, settings: s.settings(), now: s.db.Now(), duplicates: newDuplicates(), erased: map[string]int{}}
}

func (st *stager) run(ctx context.Context, items Items) error {
	err := st.stageAll(ctx, items)
	if err = cmp.Or(st.waitForWrite(), err); err != nil {
		return err
	}
	if st.rows == 0 && st.batch.UndoOf == 0 {
		return problem.Invalid("no_items", "There are no products in this batch.").On("items")
	}
	if err := st.completeFile(ctx); err != nil {
		return err
	}
	return st.duplicates.failContradicted(ctx, st.store.db, st.batch.ID)
}

func (st *stager) stageAll(ctx context.Context, items Items) error {
	var chunk []Item
	for item, err := range items {
		if err != nil {
			return err
		}
		if chunk = append(chunk, item); len(chunk) == stageChunk {
			if err := st.stage(ctx, chunk); err != nil {
				return err
			}
			chunk = chunk[:0]
		}
	}
	return st.stage(ctx, chunk)
}

func (st *stager) stage(ctx context.Context, items []Item) error {
	if err := st.store.CheckSize(st.rows + len(items)); err != nil {
		return err
	}
	rows, err := st.rowsOf(ctx, items)
	if err != nil {
		return err
	}
	if err := st.waitForWrite(); err != nil {
		return err
	}
	st.writing.Go(func() {
		st.writeErr = insertRows(ctx, st.store.db.Pool(), rows)
		st.store.db.NoteWrite(st.writeErr)
	})
	return nil
}

// rowsOf works out the rows of the next chunk of items.
func (st *stager) rowsOf(ctx context.Context, items []Item) ([]Row, error) {
	if err := st.lookUp(ctx, items); err != nil {
		return nil, err
	}
	rows := make([]Row, len(items))
	for i, item := range items {
		st.rows++
		row := &rows[i]
		row.BatchID, row.Seq, row.Line = st.batch.ID, st.rows, cmp.Or(item.Line, st.rows)
		if err := st.fill(row, item); err != nil {
			if st.abandons(err) {
				return nil, err
			}
			row.fail(err)
		}
		st.countErased(row, item)
		row.dropUnchangedTexts()
	}
	return rows, st.hintLeadingZeros(ctx, rows)
}

// abandons reports whether a row's error ends the staging. The rows of an undo
// or a sale's end are not the author's choice, so doing only the permitted ones
// would be a surprise.
func (st *stager) abandons(err error) bool {
	whole := st.batch.UndoOf != 0 || st.batch.Kind == SaleEnd
	return len(problem.All(err)) == 0 || whole && problem.HasCode(err, CodeFieldForbidden)
}

// waitForWrite waits for the chunk that is being written.
func (st *stager) waitForWrite() error {
	st.writing.Wait()
	return st.writeErr
}

func number[N int | int64](n N) string { return strconv.FormatInt(int64(n), 10) }
