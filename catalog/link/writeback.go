package link

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

const (
	// writeChunk is how many rows one transaction in the shop's database locks.
	writeChunk = 200
	// chunkPatience is how long a chunk with locked rows may keep the others waiting.
	chunkPatience = 3 * time.Second
	longestRetry  = 30 * time.Second
	// idleWait is how soon a retry, or a person's answer, is noticed.
	idleWait = 500 * time.Millisecond
)

// writeBack follows the change log a step, and writes one chunk of what is due.
// While the link is paused it only follows, so that the backlog shows.
func (r *run) writeBack(ctx context.Context, s state) (busy bool, err error) {
	if busy, err = r.follow(ctx); err != nil || s.PausedBy != "" || r.update.fields == 0 {
		return busy, err
	}
	var ids []int64
	err = r.db.WithContext(ctx).Model(&record{}).Where("due_at <= ?", r.db.Now()).Order("due_at, product_id").Limit(writeChunk).Pluck("product_id", &ids).Error
	if err != nil || len(ids) == 0 {
		return busy, err
	}
	slices.Sort(ids)
	return true, r.exclusively(ctx, func() error { return r.writeRows(ctx, ids) })
}

// A write is one product on its way to the table.
type write struct {
	*pair
	sent snapshot
	// after is the row as the UPDATE left it. It is nil if the query does not give it.
	after   *row
	refusal *problem.Error
}

func (r *run) writeRows(ctx context.Context, ids []int64) error {
	pairs, err := r.load(ctx, ids)
	if err != nil {
		return err
	}
	var pending, done []*write
	for _, p := range pairs {
		switch cause := r.mismatch(p); {
		case !p.exists() || !p.stored.isLinked(): // it is queued again if its row comes back
			p.next.notes = p.next.notes.without(Unwritten)
			p.next.dequeue()
		case cause != nil:
			r.postpone(p, cause)
		default:
			pending = append(pending, &write{pair: p})
		}
	}
	damaged := false
	for began := time.Now(); len(pending) > 0 && time.Since(began) < chunkPatience && !damaged; {
		var committed bool
		if committed, damaged, err = r.attempt(ctx, pending); err != nil {
			return err
		}
		if committed {
			done, pending = pending, nil
		}
		pending = slices.DeleteFunc(pending, func(w *write) bool {
			if w.refusal != nil {
				r.postpone(w.pair, w.refusal)
			}
			return w.refusal != nil
		})
	}
	for _, w := range pending {
		w.next.DueAt = new(r.db.Now()) // to the back of the queue
	}
	return r.recordWrites(ctx, pairs, done, damaged)
}

// mismatch refuses to write to a row whose latest values have not been taken here.
func (r *run) mismatch(p *pair) *problem.Error {
	switch {
	case p.row == nil && !r.update.hasID(): // another row may have its SKU by now
		return problem.Invalid("row_not_found", "The table has no row for it.")
	case p.row == nil:
	case p.isAnotherProduct():
		return errAnotherProduct()
	case r.update.fields.Is(catalog.Money) && !r.update.fields.Has(catalog.FieldCurrency) && !p.hasSameCurrency():
		return problem.Conflict("currency_changed", "The row is in another currency than the product.")
	case r.update.hasSKU() && !r.edited.Has(catalog.FieldSKU) && !p.hasSameSKU():
		return problem.Conflict("sku_mismatch", "The row has another SKU than the product.")
	}
	return nil
}

// postpone notes why a product was not written, and doubles the wait for its next try.
func (r *run) postpone(p *pair, cause *problem.Error) {
	const doublings = 10
	wait := min(r.Every<<min(p.next.Attempts, doublings), longestRetry)
	p.next.Attempts, p.next.DueAt = p.next.Attempts+1, new(r.db.Now().Add(wait))
	p.addNote(Unwritten, cause, nil)
}

func (r *run) recordWrites(ctx context.Context, pairs []*pair, done []*write, damaged bool) error {
	var replaced []i18n.Phrase
	for _, w := range done {
		replaced = append(replaced, r.replacedBy(w)...)
		for field := range r.update.fields.Each() {
			w.next.Written[field] = w.sent.mark(field)
			if w.after != nil && r.source.fields.Has(field) {
				w.next.Agreed[field] = markOf(w.after.text(field, w.sent.regular))
			}
		}
		w.next.Version, w.next.notes = w.sent.version, w.next.notes.without(Unwritten, Outside)
		w.next.dequeue()
	}
	return r.save(ctx, pairs, func(tx *gorm.DB) error {
		for _, what := range replaced {
			if err := audit.Record(tx, audit.Entry{Actor: actor, Area: audit.Products, What: what}); err != nil {
				return err
			}
		}
		switch {
		case damaged:
			return pause(tx, actor, i18n.Say("Paused the link, because its UPDATE went wrong in a table that cannot roll back"))
		case len(done) > 0:
			return theLink(tx).Update("written_at", r.db.Now()).Error
		}
		return nil
	})
}

// replacedBy describes the outside writes that a later edit here has overwritten
// before anyone answered them, for the audit log.
func (r *run) replacedBy(w *write) (replaced []i18n.Phrase) {
	if w.row == nil || w.row.ambiguous {
		return nil
	}
	for field := range (r.update.fields & r.source.fields).Each() {
		before := w.row.text(field, w.sent.regular)
		switch {
		case markOf(before) == w.stored.Agreed[field], before == canonical(w.sent.regular, field), before == canonical(w.sent.inForce, field):
		case field.Is(catalog.Private): // viewers read the audit log
			replaced = append(replaced, i18n.Say("Wrote over what the shop's table had as the %s of %s", field.String(), w.product.SKU))
		default:
			replaced = append(replaced, i18n.Say("Wrote over “%s”, which the shop's table had as the %s of %s", catalog.Excerpt(before), field.String(), w.product.SKU))
		}
	}
	return replaced
}
