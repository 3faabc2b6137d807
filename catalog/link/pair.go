package link

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
)

// A pair is a product beside its row. Either may be lacking.
type pair struct {
	id      int64
	product catalog.Listing
	row     *row
	// withdrawnByLink is known only of a product whose row has come back.
	withdrawnByLink bool

	// stored is what the database has, and next what save makes of it.
	stored, next pairState
	// change is what to apply to the product now.
	change catalog.Patch
}

type pairState struct {
	record
	notes notes
}

func (p *pair) exists() bool   { return p.product.ID != 0 }
func (p *pair) isActive() bool { return p.product.Status == catalog.OnSale }

func (p *pair) addNote(kind Kind, cause *problem.Error, theirs catalog.Patch) {
	n := Note{ProductID: p.id, Kind: kind, Problem: cause, Theirs: theirs}
	if !p.exists() && p.row != nil {
		n.SKU = catalog.Excerpt(p.row.raw(catalog.FieldSKU))
	}
	if kind == Suspect {
		n.Ours = markOf(fmt.Sprint(slices.Sorted(maps.Values(patchOf(p.product.Values, theirs.Fields())))))
	}
	p.next.notes = append(p.next.notes.without(kind), n)
}

func (p *pair) isUnsaved() bool {
	return !p.next.equal(p.stored.record) || len(p.next.notes) != len(p.stored.notes) || len(p.next.notes.lacking(p.stored.notes)) > 0
}

func idsOf(pairs []*pair) []int64 {
	ids := make([]int64, len(pairs))
	for i, p := range pairs {
		ids[i] = p.id
	}
	return ids
}

// load reads both sides. Products come first: a batch names the version read here,
// so an instance that is paused after reading a row cannot put it over a newer one.
func (r *run) load(ctx context.Context, ids []int64) ([]*pair, error) {
	pairs, err := r.loadOurs(ctx, ids)
	if err != nil {
		return nil, err
	}
	rows, err := r.source.byIDs(ctx, ids)
	if err != nil {
		return nil, err
	}
	return pairs, r.attachRows(ctx, pairs, rows)
}

func (r *run) loadOurs(ctx context.Context, ids []int64) ([]*pair, error) {
	products, err := r.products.ByIDs(ctx, ids)
	if err != nil {
		return nil, err
	}
	stored := make(pairStates, len(ids))
	for chunk := range slices.Chunk(ids, idsPerQuery) {
		if err := r.readStates(ctx, stored, "product_id IN ("+idList(chunk)+")"); err != nil {
			return nil, err
		}
	}
	return pairsOf(ids, products, stored), nil
}

// pairStates are by product.
type pairStates map[int64]*pairState

func (all pairStates) of(id int64) *pairState {
	if all[id] == nil {
		all[id] = &pairState{record: record{ProductID: id}}
	}
	return all[id]
}

func pairsOf(ids []int64, products map[int64]catalog.Listing, states pairStates) []*pair {
	pairs := make([]*pair, len(ids))
	for i, id := range ids {
		stored := states.of(id)
		pairs[i] = &pair{id: id, product: products[id], stored: *stored, next: pairState{stored.clone(), stored.notes}}
	}
	return pairs
}

// readStates adds the notes and records that match. It scans records by hand,
// since a comparison reads them all.
func (r *run) readStates(ctx context.Context, states pairStates, where string) error {
	var found notes
	if err := r.db.WithContext(ctx).Where(where).Find(&found).Error; err != nil {
		return err
	}
	for _, n := range found {
		stored := states.of(n.ProductID)
		stored.notes = append(stored.notes, n)
	}
	rows, err := r.db.Pool().QueryContext(ctx, "SELECT product_id, presence, agreed, written, version, queued_at, due_at, attempts FROM shelflife_link_records WHERE "+where)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var stored record
		if err := rows.Scan(&stored.ProductID, &stored.Presence, &stored.Agreed, &stored.Written, &stored.Version, &stored.QueuedAt, &stored.DueAt, &stored.Attempts); err != nil {
			return err
		}
		states.of(stored.ProductID).record = stored
	}
	return rows.Err()
}

func (r *run) attachRows(ctx context.Context, pairs []*pair, rows map[int64]*row) error {
	var returned []int64
	for _, p := range pairs {
		if p.row = rows[p.id]; p.row != nil && p.product.Status == catalog.Withdrawn && p.stored.Presence != present {
			returned = append(returned, p.id)
		}
	}
	sources, err := r.batches.WithdrawnBy(ctx, returned)
	for _, p := range pairs {
		p.withdrawnByLink = sources[p.id] == batch.FromLink
	}
	return err
}

// save stores what has changed of the pairs' records and notes, with whatever more
// does in the same transaction. If there is nothing, it writes nothing.
func (r *run) save(ctx context.Context, pairs []*pair, more func(tx *gorm.DB) error) error {
	var records []record
	var added, dropped notes
	for _, p := range pairs {
		if !p.next.equal(p.stored.record) {
			records = append(records, p.next.record)
		}
		added, dropped = append(added, p.next.notes.lacking(p.stored.notes)...), append(dropped, p.stored.notes.lacking(p.next.notes)...)
	}
	if len(records)+len(added)+len(dropped) == 0 && more == nil {
		return nil
	}
	for i := range added {
		added[i].FoundAt = r.db.Now()
	}
	outdated, err := r.waitingDraftsOf(ctx, dropped)
	if err != nil {
		return err
	}
	err = r.write(ctx, func(tx *gorm.DB) error {
		if err := replaceNotes(tx, dropped, added, outdated); err != nil {
			return err
		}
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(records, idsPerQuery).Error; err != nil || more == nil {
			return err
		}
		return more(tx)
	})
	if err != nil || len(outdated) == 0 {
		return err
	}
	return r.discardUnwanted(ctx)
}

// replaceNotes also takes every note out of the outdated drafts, to be drafted again.
func replaceNotes(tx *gorm.DB, dropped, added notes, outdated []int64) error {
	byKind := map[Kind][]int64{}
	for _, n := range dropped {
		byKind[n.Kind] = append(byKind[n.Kind], n.ProductID)
	}
	for kind, ids := range byKind {
		if err := tx.Where("kind = ? AND product_id IN ?", kind, ids).Delete(&Note{}).Error; err != nil {
			return err
		}
	}
	if len(outdated) > 0 {
		if err := tx.Model(&Note{}).Where("kind IN ? AND batch_id IN ?", heldKinds, outdated).Update("batch_id", 0).Error; err != nil {
			return err
		}
	}
	const notesPerInsert = 100 // each may hold a description
	return tx.CreateInBatches(added, notesPerInsert).Error
}
