package link

import (
	"maps"
	"slices"
	"time"

	"github.com/shelflife/shelflife/catalog"
)

// The fields of edited_here never flow from a row to its product. Reading them
// only finds out whether someone else has written them.

// planRecord brings the record up to date with the product and its row, and notes an outside write.
func (r *run) planRecord(p *pair, now time.Time) {
	switch {
	case !p.exists():
		p.next.notes = p.next.notes.without(Outside, Unwritten)
		p.next.dequeue()
	case p.row == nil && p.stored.isLinked() && p.isActive():
		p.next.Presence, p.next.notes = missing, p.next.notes.without(Outside)
	case p.row == nil || p.isAnotherProduct():
		if p.stored.Presence != "" {
			p.next.Presence = gone
		}
		p.next.notes = p.next.notes.without(Outside, Unwritten)
		p.next.dequeue()
	case p.row.ambiguous:
	case p.withdrawnByLink && !p.isActive() && p.isRefused(): // it comes back once its row is mended
	default:
		held, _ := p.next.notes.of(Suspect)
		p.next.Presence = present
		p.next.Agreed.keepOnly(r.edited | held.Theirs.Fields())
		p.next.Written.keepOnly(r.edited)
		if r.update.fields == 0 {
			p.next.notes = p.next.notes.without(Unwritten)
			p.next.dequeue()
		}
		r.compareEdited(p, snapshotOf(p.product, now), now)
	}
}

func (p *pair) isRefused() bool {
	_, refused := p.next.notes.of(Refused)
	return refused
}

func (r *run) compareEdited(p *pair, product snapshot, now time.Time) {
	r.adopt(p, product)
	// A row that waits to be written may hold a write that was cut off before it was recorded.
	if p.next.follow(product, r.update.fields, now); p.next.DueAt != nil {
		return
	}
	theirs := r.outsideWrites(p, product)
	answered, _ := p.stored.notes.of(Outside)
	p.next.notes = p.next.notes.without(Outside)
	switch {
	case theirs == nil:
	case answered.KeepOurs && maps.Equal(answered.Theirs, theirs):
		for field, text := range theirs {
			p.next.Agreed[field], p.next.Written[field] = markOf(text), ""
		}
		p.next.follow(product, r.update.fields, now)
	default:
		p.addNote(Outside, nil, theirs)
	}
}

// adopt starts the record of each field that has none: of a new product, of one
// that was here before the link, or after edited_here has grown.
func (r *run) adopt(p *pair, product snapshot) {
	for field := range (r.edited &^ p.next.Written.fields()).Each() {
		inTable := product
		if theirs := p.row.text(field, product.regular); r.source.fields.Has(field) && theirs == canonical(product.regular, field) {
			p.next.Agreed[field], inTable.inForce = markOf(theirs), product.regular
		}
		p.next.Written[field] = inTable.mark(field)
	}
}

// outsideWrites returns what someone else has put in the row. A value that is the
// product's own is no such write, and is recorded as Agreed.
func (r *run) outsideWrites(p *pair, product snapshot) (theirs catalog.Patch) {
	fields := r.edited & r.source.fields
	if !p.hasSameCurrency() {
		fields &^= catalog.FieldsWith(catalog.Money)
	}
	for field := range fields.Each() {
		text := p.row.text(field, product.regular)
		switch agreed, known := p.next.Agreed[field]; {
		case known && agreed == markOf(text):
		case slices.Equal(r.update.expected(field, product), []string{text}):
			p.next.Agreed[field] = markOf(text)
		case theirs == nil:
			theirs = catalog.Patch{field: text}
		default:
			theirs[field] = text
		}
	}
	return theirs
}
