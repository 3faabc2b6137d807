package batch

import (
	"cmp"
	"errors"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

const codeUnmatched = "product_not_found"

// fill works out what item does. If it returns a problem, the row holds what
// was known by then.
func (st *stager) fill(row *Row, item Item) error {
	product, found := st.productOf(item)
	if found {
		current := snapshotOf(product, st.batch.offersID())
		row.ProductID, row.Version, row.StrictVersion = product.ID, product.Version+1, item.Version != 0
		row.Old, row.OldOffer, row.New, row.NewOffer = current.Values, current.offer, current.Values, current.offer
	} else {
		row.New.SKU = catalog.Excerpt(item.SKU)
	}
	if err := st.checkMatch(item, product, found); err != nil {
		return err
	}

	var err error
	values, again := st.loadedAgain(item, product)
	switch {
	case !found:
		err = st.fillCreation(row, item)
	case again:
		err = st.fillChange(row, item, product, newEdit(row.before(), snapshot{Values: values}))
	default:
		err = st.fillEdit(row, item, product)
	}
	if err != nil {
		return err
	}
	if err := errors.Join(st.limits.check(row), st.checkDeclared(row, item)); err != nil {
		return err
	}
	if holder, taken := st.holderOf(row, item); taken {
		return errSKUTaken(holder)
	}
	if err := st.duplicates.add(row); err != nil {
		return err
	}
	st.noteFollower(row, product)
	st.notePrior(row)
	row.Stated = item.stated() & catalog.FieldsWith(catalog.ForSales)
	if row.Guards = st.guardsFor(row, item, product); again {
		row.Guards &^= LargeChange | OtherProduct // the old values are those that were taken back
	}
	// Whoever confirmed the preview has not seen a guard that trips only now.
	if item.staged != nil && row.Guards&^item.staged.Guards != 0 {
		return st.errNewGuard(row)
	}
	return nil
}

// checkMatch refuses an item that names no product, or one that its mode rules out.
func (st *stager) checkMatch(item Item, product catalog.Listing, found bool) error {
	sku, mode := catalog.SKUKey(item.SKU), st.spec.Mode
	switch {
	case item.Problem != nil:
		return item.Problem
	case item.ID < 0:
		return problem.Invalid("id_invalid", "An id is a positive integer, such as 123.").On("id")
	case item.ID == 0 && len(st.bySKU[item.SKU]) > 1:
		return catalog.AmbiguousSKU(st.bySKU[item.SKU])
	case found && mode == Create && item.ID != 0:
		return problem.Conflict("id_taken", "The id %s already belongs to %s.", number(item.ID), product.SKU).On("id")
	case found && mode == Create:
		return errSKUTaken(product)
	case mode != Update:
		return nil
	case item.ID == 0 && sku == "":
		return problem.Invalid("required", "Give the product's SKU or id.").On("sku")
	case !found && item.ID != 0:
		return problem.Invalid(codeUnmatched, "No product has the id %s.", number(item.ID)).On("id")
	case !found:
		return problem.Invalid(codeUnmatched, "No product has the SKU “%s”.", catalog.Excerpt(item.SKU)).On("sku")
	case sku != "" && sku != catalog.SKUKey(product.SKU):
		return problem.Invalid("sku_mismatch", "Product %s has the SKU %s, not “%s”.", number(item.ID), product.SKU, catalog.Excerpt(item.SKU)).On("sku")
	}
	return nil
}

// replacesProduct spots a file's row that may be about another product than the
// one with its id: the ids are another system's, or it was pasted over an export's row.
func (st *stager) replacesProduct(row *Row) bool {
	return st.batch.Source == FromFile && row.Outcome == Changed &&
		catalog.SKUKey(row.New.SKU) != catalog.SKUKey(row.Old.SKU) && row.New.Name != row.Old.Name
}

func errSKUTaken(holder catalog.Listing) error {
	return problem.Conflict("sku_taken", "The SKU %s already belongs to product %s.", holder.SKU, number(holder.ID)).On("sku")
}

func (st *stager) fillCreation(row *Row, item Item) error {
	values, err := item.newProduct(st.spec.Currency)
	if err != nil {
		return err
	}
	row.ProductID, row.Version, row.Outcome = item.ID, 1, Created
	row.New, row.Fields, row.Digest = values, catalog.EveryField(), digest(values, catalog.AllFields)
	if item.ID == 0 {
		st.withoutID++
		row.IDOffset = st.withoutID
	}
	return item.check(values)
}

// loadedAgain returns new values for a product whose creation was undone. Its
// row is still there, withdrawn, but an upsert treats it as one that never was.
func (st *stager) loadedAgain(item Item, product catalog.Listing) (values catalog.Values, ok bool) {
	if item.Base == product.Version || !st.statusHistory[product.ID].creationUndone() {
		return values, false
	}
	values, err := item.newProduct(cmp.Or(st.spec.Currency, string(product.Currency)))
	return values, err == nil // too few fields for a product make an ordinary edit
}

func (st *stager) fillEdit(row *Row, item Item, product catalog.Listing) error {
	e, err := st.editOf(item, product)
	if err != nil {
		return err
	}
	switch err = st.fillChange(row, item, product, e); {
	case st.replacesProduct(row) && st.spec.Mode == Upsert && item.Base == 0 && !item.restaged: // in an export, a guard asks
		return problem.Invalid("id_taken", "The id %s belongs to %s, which has another SKU and another name. If the file's ids are not this shop's, do not import that column.", number(product.ID), product.SKU).On("id")
	case item.Base > product.Version && row.Fields != 0:
		return problem.Invalid("version_unknown", "This product has never had version %s. If the file is not this shop's export, do not import its version column.", number(item.Base)).On("version")
	case err == nil && item.Base != 0 && e.to.diff(row.after()).Has(item.Set.Fields()):
		st.outdated++
	}
	return err
}

// fillChange lays an edit over the product, which is in row.Old.
func (st *stager) fillChange(row *Row, item Item, product catalog.Listing, e edit) error {
	merging, keys := e.byKey(row.before())
	next, conflicts := merging.onto(row.before())
	row.New, row.NewOffer, row.Fields = next.Values, next.offer, row.before().diff(next)
	if row.Outcome = Changed; row.Fields == 0 {
		row.Outcome = Unchanged
	}
	if conflicts != 0 {
		row.Fields &= e.fields | row.OldOffer&^row.NewOffer // what to ask for again, without the other edit's currency
	}
	if err := item.check(e.to.Values); err != nil {
		return err
	}
	switch {
	case item.Version != 0 && item.Version != product.Version:
		return st.errVersionMoved(product, item.Version)
	case conflicts != 0 || keys != nil:
		return errors.Join(st.explain(conflicts, row), st.explainKeys(keys, row))
	case merging.to.Attributes != e.to.Attributes && len(next.Attributes) > catalog.MaxAttributesBytes:
		return problem.Invalid("too_long", "This takes %s bytes, and the limit is %s.", number(len(next.Attributes)), number(catalog.MaxAttributesBytes)).On("attributes")
	case st.batch.Kind.OfPlan():
		return st.fillPlanned(row, product)
	case st.batch.Kind.OfSale():
		return st.fillOffer(row, product)
	case row.Fields.Has(catalog.FieldCurrency) && len(product.Plans) > 0:
		return errCurrencyInPlan(product.Plans[0].SaleID)
	case row.Fields.Has(catalog.FieldCurrency) && len(product.Offers) > 0:
		return problem.Invalid("currency_in_sale", "The currency cannot change while the product is in sale %s.", number(product.Offers[0].SaleID)).On("currency")
	}
	row.Digest = digest(row.New, catalog.AllFields)
	if _, offer := product.At(st.now); offer != nil && offer.Sets.Has(row.Fields) {
		row.InSale, row.SaleEndsAt = true, offer.EndsAt
	}
	return nil
}
