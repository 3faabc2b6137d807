package publish_test

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

// write makes moves until so many rows have been edited, and every kind of
// move has come off.
func (h *history) write(in *instance, rows int) {
	moves := []struct {
		name   string
		weight int
		play   func(*instance) error
	}{
		{"edit", 14, h.edit},
		{"create", 1, h.create},
		{"withdraw", 2, h.withdraw},
		{"sale", 3, h.planSale},
		{"end sale", 1, h.endSale},
		{"plan", 3, h.planChange},
		{"cancel plan", 1, h.cancelPlan},
		{"publish now", 3, h.publishLater},
		{"settings", 1, h.changeSettings},
		{"delete", 3, h.deleteEntries},
		{"flush", 1, func(*instance) error { return h.rig.redis.Client.FlushAll(h.t.Context()).Err() }},
		{"stall the log", 1, h.stallLog},
		{"SQL insert", 1, h.insertBySQL},
		{"restore", 1, h.restoreOneProduct},
		{"clone", 1, h.fillFromClone},
		{"database replica", 1, h.readDatabaseReplica},
		{"Redis replica", 2, h.readRedisReplica},
		{"stall a transaction", 1, h.stallTransaction},
		{"full disk", 1, h.fillDisk},
	}
	var deck []int
	for i, move := range moves {
		for range move.weight {
			deck = append(deck, i)
		}
	}
	for done := false; !done && !h.t.Failed(); time.Sleep(h.dice.millis(40, 200)) {
		move := moves[deck[h.dice.below(len(deck))]]
		h.mu.Lock()
		for _, left := range moves {
			if h.rows >= rows && h.played[left.name] == 0 {
				move = left // rather than wait for chance
			}
		}
		h.mu.Unlock()
		err := move.play(in)
		if err != nil && !mayHappen(err) {
			h.t.Errorf("%s: %v", move.name, err)
		}
		h.mu.Lock()
		if err == nil {
			h.played[move.name]++
		}
		done = h.rows >= rows && len(h.played) == len(moves)
		h.mu.Unlock()
	}
}

// mayHappen reports whether a move may fail so: two writers collide, the disk is
// full, or the server ends a transaction that the machine has kept waiting. The
// judge reads the database, and so sees whatever such a move has left there.
func mayHappen(err error) bool {
	return len(problem.All(err)) > 0 || errors.Is(err, errNothingToActOn) || database.IsFull(err) || database.IsUnreachable(err)
}

var historian = batch.Spec{Actor: "history", Source: batch.FromAPI}

// submit applies one change to each of some random products.
func (h *history) submit(in *instance, spec batch.Spec, most int, change func(id int64) catalog.Patch) error {
	var items []batch.Item
	for _, id := range h.pick(1 + h.dice.below(most)) {
		items = append(items, batch.Item{ID: id, Set: change(id)})
	}
	return h.note(in.batches.Submit(h.t.Context(), spec, h.options(), items...))
}

func (h *history) options() batch.Options {
	return batch.Options{Confirm: true, SkipErrors: true, PublishNow: new(h.dice.below(4) == 0)}
}

func (h *history) note(b batch.Batch, err error) error {
	if err == nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.batchIDs, h.rows = append(h.batchIDs, b.ID), h.rows+b.Total()
	}
	return err
}

func (h *history) newPrice(int64) catalog.Patch {
	return catalog.Patch{catalog.FieldPrice: strconv.Itoa(1 + h.dice.below(100_000))}
}

func (h *history) edit(in *instance) error {
	h.editing.Lock()
	defer h.editing.Unlock()
	// A long run has larger batches, since much of a batch's cost is fixed.
	return h.submit(in, historian, max(10+h.products/4, *historyRows/500), h.newPrice)
}

func (h *history) create(in *instance) error {
	spec := historian
	spec.Mode = batch.Create
	return h.submit(in, spec, 12, func(id int64) catalog.Patch {
		return catalog.Patch{catalog.FieldSKU: fmt.Sprint("NEW-", id), catalog.FieldName: "New", catalog.FieldPrice: "5", catalog.FieldCurrency: "CNY"}
	})
}

// withdraw also puts withdrawn products back on sale.
func (h *history) withdraw(in *instance) error {
	return h.submit(in, historian, 20, func(int64) catalog.Patch {
		if h.dice.below(4) == 0 {
			return catalog.Patch{catalog.FieldStatus: string(catalog.Withdrawn)}
		}
		return catalog.Patch{catalog.FieldStatus: string(catalog.OnSale)}
	})
}

func (h *history) planSale(in *instance) error {
	spec := historian
	spec.StartsAt = new(in.db.Now().Add(h.dice.millis(100, 2500)))
	spec.EndsAt = new(spec.StartsAt.Add(h.dice.millis(1000, 3000)))
	return h.submit(in, spec, 20, h.newPrice)
}

// endSale first plans a sale with no end if none is open: on a busy machine the
// short ones are all over before anyone comes to end them.
func (h *history) endSale(in *instance) error {
	sales := sale.NewStore(in.db, in.batches)
	open, err := sales.Open(h.t.Context(), 0, 1)
	if err != nil {
		return err
	}
	if len(open) == 0 {
		endless := historian
		endless.StartsAt = new(in.db.Now())
		if err := h.submit(in, endless, 20, h.newPrice); err != nil {
			return err
		}
		return h.endSale(in)
	}
	draft, err := sales.StageEnd(h.t.Context(), historian, open[0].ID)
	if err != nil {
		return err
	}
	return h.note(in.batches.ApplyOrDiscard(h.t.Context(), draft.ID, h.options()))
}

func (h *history) planChange(in *instance) error {
	spec := historian
	spec.EffectiveAt = new(in.db.Now().Add(h.dice.millis(400, 2500)))
	return h.submit(in, spec, 20, h.newPrice)
}

// cancelPlan races the first plan's time. Like endSale, it makes one if there is none.
func (h *history) cancelPlan(in *instance) error {
	plans, err := in.batches.Plans(h.t.Context(), 1)
	if err != nil {
		return err
	}
	if len(plans) == 0 {
		distant := historian
		distant.EffectiveAt = new(in.db.Now().Add(time.Hour))
		if err := h.submit(in, distant, 20, h.newPrice); err != nil {
			return err
		}
		return h.cancelPlan(in)
	}
	draft, err := in.batches.StageCancel(h.t.Context(), historian, plans[0].ID)
	if err != nil {
		return err
	}
	return h.note(in.batches.ApplyOrDiscard(h.t.Context(), draft.ID, h.options()))
}

var errNothingToActOn = errors.New("nothing to act on")

func (h *history) publishLater(in *instance) error {
	h.mu.Lock()
	recent := h.batchIDs[max(len(h.batchIDs)-5, 0):]
	h.mu.Unlock()
	if len(recent) == 0 {
		return errNothingToActOn
	}
	return in.PublishNow(h.t.Context(), recent[h.dice.below(len(recent))], "history")
}

func (h *history) changeSettings(in *instance) error {
	next, revision := in.settings.Revision()
	next.TTL = time.Duration(1+h.dice.below(3)) * time.Second
	next.Jitter = min(time.Duration(h.dice.below(2))*time.Second, next.TTL-time.Second)
	next.LocalLag = lag * time.Duration(h.dice.below(4)) / 2
	next.RefreshAhead = 25 * h.dice.below(3)
	return in.settings.Save(h.t.Context(), next, revision, "history")
}

func (h *history) deleteEntries(in *instance) error {
	var keys []string
	for _, id := range h.pick(10) {
		keys = append(keys, in.cache.Key(id))
	}
	return h.rig.redis.Client.Del(h.t.Context(), keys...).Err()
}
