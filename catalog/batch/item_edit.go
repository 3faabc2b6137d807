package batch

import (
	"cmp"
	"maps"
	"slices"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// editOf turns an item for an existing product into an edit.
func (st *stager) editOf(item Item, product catalog.Listing) (edit, error) {
	var e edit
	var err error
	switch {
	case item.staged != nil:
		e = newEdit(item.staged.before(), item.staged.after())
	case item.undo != nil:
		e = reverse(item.undo)
	default:
		e, err = st.requestedEdit(item, product)
	}
	if err != nil || st.batch.Kind == Edit {
		return e, err
	}
	if others := e.fields &^ catalog.FieldsWith(catalog.ForSales); others != 0 {
		if st.batch.Kind.OfPlan() {
			return e, errNotPlannable().On(item.inputOf(others))
		}
		return e, problem.Invalid("not_for_sales", "A timed sale can set only the price, campaign tag, weight and flash-sale switch.").On(others.String())
	}
	// What the sale does not set shows the regular values of today.
	e.to = e.to.over(product.Values)
	if st.batch.UndoOf != 0 {
		e.from = e.from.over(product.Values)
	}
	return e, nil
}

// inputOf names the input that asked for fields: a declared field has one of its own.
func (item Item) inputOf(fields catalog.Fields) string {
	if fields == catalog.FieldAttributes && len(item.Attributes) > 0 {
		return catalog.AttributePrefix + slices.Min(slices.Collect(maps.Keys(item.Attributes)))
	}
	return fields.String()
}

// requestedEdit compares an item with what its author saw.
func (st *stager) requestedEdit(item Item, product catalog.Listing) (e edit, err error) {
	from, unknown := st.seenBy(item, product)
	var known bool
	if from.Attributes, known = item.withSeenKeys(from.Attributes, product.Attributes); known {
		unknown &^= catalog.FieldAttributes
	}
	to := from
	switch {
	case item.LeaveSale:
		to = snapshot{Values: from.With(from.offer, product.Values)}
	case st.batch.Kind == Edit:
		to.Values, err = item.applyTo(from.Values)
	case st.batch.Kind.OfPlan():
		// Today's value is a change too, if an earlier plan will have replaced it.
		to.Values, err = item.applyTo(from.Values)
		to.offer = (from.Diff(to.Values) | item.stated()&product.RegularAt(*st.batch.EffectiveAt).Diff(to.Values)) & catalog.FieldsWith(catalog.ForSales)
	default:
		to.Values, err = item.applyTo(from.Values)
		to.offer |= (from.Diff(to.Values) | item.stated()) & catalog.FieldsWith(catalog.ForSales)
	}
	e = newEdit(from, to)
	e.unknown = unknown
	return e, err
}

// stated returns the fields that the author asked for even if they change
// nothing. A sale sets them, so that they hold when the regular values move.
func (item Item) stated() catalog.Fields {
	switch {
	case item.Base != 0 || item.Seen != nil: // Set may hold values that were left alone
		return 0
	case item.price != nil:
		return item.Set.Fields() | catalog.FieldPrice
	}
	return item.Set.Fields()
}

// seenBy returns the product as the item's author saw it, and the fields of
// which that is not known.
func (st *stager) seenBy(item Item, product catalog.Listing) (seen snapshot, unknown catalog.Fields) {
	seen, unknown = st.history[product.ID].at(cmp.Or(item.Base, product.Version), product, st.batch.offersID())
	if item.Seen == nil {
		return seen, unknown
	}
	shown, err := item.Seen.Apply(seen.Values)
	if err != nil {
		return seen, unknown | item.Seen.Fields()
	}
	for field := range seen.Diff(shown).Each() {
		// Parsing trims what plain SQL may have stored untrimmed. That is no change.
		if parsed, _ := (catalog.Patch{field: seen.Text(field)}).Apply(seen.Values); parsed.Text(field) == shown.Text(field) {
			shown = shown.With(field, seen.Values)
		}
	}
	seen.Values = shown
	return seen, unknown &^ item.Seen.Fields()
}

// applyTo returns current as the item's patch and price rule change it.
func (item Item) applyTo(current catalog.Values) (catalog.Values, error) {
	patch := item.Set
	if item.SKU != "" && catalog.SKUKey(item.SKU) != catalog.SKUKey(current.SKU) {
		patch = catalog.Patch{catalog.FieldSKU: item.SKU}
		maps.Copy(patch, item.Set)
	}
	next, err := item.apply(patch, current)
	if err != nil || item.price == nil {
		return next, err
	}
	price, fault := item.price.reprice(next)
	if fault != nil {
		return current, fault
	}
	next.Price = price
	return next, nil
}

// newProduct returns the values of a product made from the item alone.
func (item Item) newProduct(currency string) (catalog.Values, error) {
	patch := catalog.Patch{catalog.FieldSKU: item.SKU}
	if currency != "" {
		patch[catalog.FieldCurrency] = currency
	}
	maps.Copy(patch, item.Set)
	return item.apply(patch, catalog.Blank())
}

// check runs the item's own Check, if it has one.
func (item Item) check(values catalog.Values) error {
	if item.Check != nil {
		if err := item.Check(values); err != nil {
			return err
		}
	}
	return nil
}

// baseVersion returns the version that the item was made against, or zero.
func (item Item) baseVersion() int64 {
	switch {
	case item.staged != nil:
		return item.staged.Version - 1
	case item.undo != nil:
		return item.undo.Version
	}
	return cmp.Or(item.Version, item.Base)
}
