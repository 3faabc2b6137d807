package link

import (
	"context"
	"maps"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
)

// The fields that the table owns flow from its rows to the products.

var (
	linkSpec   = batch.Spec{Actor: actor, Source: batch.FromLink, Mode: batch.Upsert}
	withdrawal = catalog.Patch{catalog.FieldStatus: string(catalog.Withdrawn)}
	// pricing is what guards are about. An amount means nothing without its currency.
	pricing = catalog.FieldsWith(catalog.Money) | catalog.FieldCurrency
)

// planOwned works out what the row asks of the product: a change, or a note.
func (r *run) planOwned(p *pair) {
	p.change, p.next.notes = nil, p.next.notes.without(Refused, Suspect, Absent)
	switch {
	case p.row == nil && p.isActive() && !p.stored.isLinked():
		p.addNote(Absent, nil, withdrawal)
	case p.row == nil:
	case p.row.ambiguous:
		p.addNote(Refused, problem.Invalid("duplicate_id", "The query gives this id more than once, with different values.").On("id"), nil)
	case !p.exists():
		p.ask(catalog.Blank(), r.source.fields, r.source.fields)
	case p.isAnotherProduct():
		p.ask(p.product.Values, r.source.fields, 0)
		p.hold(catalog.EveryField(), errAnotherProduct())
	default:
		fields, always := r.source.fields&^r.edited, catalog.Fields(0)
		if fields.Has(catalog.FieldCurrency) && !p.hasSameCurrency() {
			always = r.source.fields & pricing
		}
		p.ask(p.product.Values, fields|always, always)
		// The column may still hold what was written back, such as a sale's price.
		p.hold(p.stored.Agreed.fields()&^r.edited, problem.Conflict("owner_changed", "This field was edited here until the link file changed, and the table has another value."))
	}
	ownsStatus := (r.source.fields &^ r.edited).Has(catalog.FieldStatus)
	if !ownsStatus && p.comesBack() {
		p.change[catalog.FieldStatus] = string(catalog.OnSale)
	}
}

// comesBack reports whether the product is withdrawn only because it had no row.
// The link also withdraws one that it creates from a row which is off sale.
func (p *pair) comesBack() bool {
	return p.withdrawnByLink && !p.isRefused() && !p.isAnotherProduct() &&
		p.row.text(catalog.FieldStatus, catalog.Blank()) != string(catalog.Withdrawn)
}

// ask sets the change to those of fields in which the row differs from current, and those of always.
func (p *pair) ask(current catalog.Values, fields, always catalog.Fields) {
	next, err := p.row.over(current, fields)
	if err != nil {
		p.addNote(Refused, err, nil)
		return
	}
	changed := current.Diff(next) | always
	if changed.Has(catalog.FieldCurrency) {
		changed |= fields & pricing
	}
	p.change = patchOf(next, changed)
}

func patchOf(values catalog.Values, fields catalog.Fields) catalog.Patch {
	patch := catalog.Patch{}
	for field := range fields.Each() {
		patch[field] = values.Text(field)
	}
	return patch
}

// hold moves part of the change to a note, to wait for a person.
func (p *pair) hold(fields catalog.Fields, cause *problem.Error) {
	if fields.Has(pricing) {
		fields |= pricing
	}
	if !p.change.Fields().Has(fields) {
		return
	}
	held := catalog.Patch{}
	if earlier, ok := p.next.notes.of(Suspect); ok {
		maps.Copy(held, earlier.Theirs)
	}
	for field := range (p.change.Fields() & fields).Each() {
		held[field] = p.change[field]
		delete(p.change, field)
	}
	p.addNote(Suspect, cause, held)
}

// isAnotherProduct spots an id that the table uses for something else. Linking the
// two would give that row this product's price. A linked row may be renamed, but if
// its price is new too, the id may have been handed out again, as after a restore.
func (p *pair) isAnotherProduct() bool {
	if p.hasSameSKU() || p.row.text(catalog.FieldName, p.product.Values) == p.product.Name {
		return false
	}
	price, priceIsOurs := p.stored.Agreed[catalog.FieldPrice]
	_, skuIsOurs := p.stored.Agreed[catalog.FieldSKU] // then it may differ because it was edited here
	return !p.stored.isLinked() || priceIsOurs && !skuIsOurs && price != markOf(p.row.text(catalog.FieldPrice, p.product.Values))
}

func errAnotherProduct() *problem.Error {
	return problem.Conflict("id_taken", "The row with this id has another SKU and another name, so it may be another product.")
}

func (p *pair) hasSameSKU() bool {
	sku := p.row.raw(catalog.FieldSKU)
	return sku == p.product.SKU || catalog.SKUKey(sku) == catalog.SKUKey(p.product.SKU)
}

func (p *pair) hasSameCurrency() bool {
	return strings.EqualFold(strings.TrimSpace(p.row.raw(catalog.FieldCurrency)), string(p.product.Currency))
}

// vet takes out of the changes what a batch would refuse or warn of, so that a row
// which stays faulty does not make a batch in every round.
func (r *run) vet(ctx context.Context, pairs []*pair) error {
	changing, items := itemsOf(pairs)
	rows, err := r.batches.DryRun(ctx, linkSpec, items)
	for i, staged := range rows {
		switch p := changing[i]; {
		case staged.Outcome == batch.Conflict && staged.Problems[0].Code == batch.CodeStale:
			// It was edited a moment ago. The apply leaves it out, and it is read again.
		case staged.Problems != nil:
			p.change = nil
			p.addNote(Refused, staged.Problems[0], nil)
		case staged.Guards != 0 && p.exists():
			p.hold(pricing, staged.Warnings()[0])
		case staged.Guards != 0:
			p.hold(catalog.EveryField(), staged.Warnings()[0])
		}
	}
	return err
}

func itemsOf(pairs []*pair) (changing []*pair, items []batch.Item) {
	for _, p := range pairs {
		if len(p.change) > 0 {
			changing, items = append(changing, p), append(items, batch.Item{ID: p.id, Version: p.product.Version, Set: p.change})
		}
	}
	return changing, items
}
