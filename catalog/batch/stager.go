package batch

import (
	"cmp"
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// stageChunk is how many items are looked up, and their rows written, at a time.
const stageChunk = 500

// longestSKULookedUp, in bytes, keeps a runaway cell out of the query. It leaves
// ample room for spaces around the longest real SKU.
const longestSKULookedUp = 16 * catalog.MaxSKULength

// A stager turns one batch's items into rows.
type stager struct {
	store        *Store
	batch        Batch
	spec         Spec
	guardPercent int
	now          time.Time

	rows, withoutID, hints int
	claims                 claims

	// One chunk is written while the next is read and looked up.
	writing  sync.WaitGroup
	writeErr error

	// The products that the present chunk names.
	byID  map[int64]catalog.Listing
	bySKU map[string]catalog.Listing
}

func newStager(s *Store, b Batch, spec Spec) *stager {
	return &stager{store: s, batch: b, spec: spec, guardPercent: s.settings().GuardPercent, now: b.CreatedAt, claims: newClaims()}
}

func (st *stager) run(ctx context.Context, items Items) error {
	err := st.stageAll(ctx, items)
	if err = cmp.Or(st.written(), err); err != nil {
		return err
	}
	if st.rows == 0 && st.batch.UndoOf == 0 {
		return problem.Invalid("no_items", "There are no products in this batch.").On("items")
	}
	return st.claims.failClashes(ctx, st.store, st.batch.ID)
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
	if err := st.lookUp(ctx, items); err != nil {
		return err
	}
	rows := make([]Row, len(items))
	for i, item := range items {
		st.rows++
		row := &rows[i]
		row.BatchID, row.Seq, row.Line = st.batch.ID, st.rows, item.Line
		if row.Line == 0 {
			row.Line = row.Seq
		}
		if err := st.fill(row, item); err != nil {
			if len(problem.All(err)) == 0 {
				return err
			}
			row.fail(err)
		}
		row.dropUnchangedTexts()
	}
	if err := st.hintAtZeros(ctx, rows); err != nil {
		return err
	}
	if err := st.written(); err != nil {
		return err
	}
	st.writing.Go(func() { st.writeErr = insertRows(ctx, st.store.db, rows) })
	return nil
}

// written waits for the chunk that is being written.
func (st *stager) written() error {
	st.writing.Wait()
	return st.writeErr
}

// lookUp reads the items' products, and those that hold a SKU which an item wants.
func (st *stager) lookUp(ctx context.Context, items []Item) (err error) {
	var ids []int64
	for _, item := range items {
		if item.ID > 0 {
			ids = append(ids, item.ID)
		}
	}
	if st.byID, err = st.store.products.ByIDs(ctx, ids); err != nil {
		return err
	}
	var skus []string
	for _, item := range items {
		wanted := item.Set[catalog.FieldSKU]
		if item.undo != nil {
			wanted = item.undo.Old.SKU
		}
		for _, sku := range [...]string{item.SKU, wanted} {
			if sku != "" && sku != st.byID[item.ID].SKU && len(sku) <= longestSKULookedUp {
				skus = append(skus, sku)
			}
		}
	}
	st.bySKU, err = st.store.products.BySKUs(ctx, skus)
	return err
}

func number[N int | int64](n N) string { return strconv.FormatInt(int64(n), 10) }
