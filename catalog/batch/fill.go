package batch

import (
	"maps"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

const codeUnmatched = "product_not_found"

// fill works out what item does. If it returns a problem, the row holds what
// was known by then.
func (st *stager) fill(row *Row, item Item) error {
	product, found := st.byID[item.ID]
	if item.ID == 0 {
		product, found = st.bySKU[catalog.SKUKey(item.SKU)]
	}
	if found {
		row.ProductID, row.Version, row.Old, row.New = product.ID, product.Version+1, product.Values, product.Values
	} else {
		row.New.SKU = catalog.Excerpt(item.SKU)
	}
	if err := st.checkMatch(item, product, found); err != nil {
		return err
	}

	var err error
	switch {
	case !found:
		err = st.fillCreation(row, item)
	case st.batch.Kind == Edit:
		err = st.fillEdit(row, item, product)
	default:
		err = st.fillOffer(row, item, product)
	}
	if err != nil {
		return err
	}
	if found && st.replacesProduct(row) {
		return problem.Invalid("id_taken", "The id %s belongs to %s, which has another SKU and another name. If the file's ids are not this shop's, do not import that column.", number(product.ID), product.SKU).On("id")
	}
	if item.Check != nil {
		if err := item.Check(row.New); err != nil {
			return err
		}
	}
	if found && item.Version != 0 && item.Version != product.Version {
		return problem.Conflict(CodeStale, "Someone else has changed this product: it is at version %s, not %s.",
			number(product.Version), number(item.Version)).On("version")
	}
	if holder, taken := st.bySKU[catalog.SKUKey(row.New.SKU)]; taken && holder.ID != product.ID {
		return errSKUTaken(holder)
	}
	if err := st.claims.claim(row); err != nil {
		return err
	}
	if item.undo == nil && !item.LeaveSale && (row.Outcome == Changed || row.Outcome == Created) {
		row.Guards = guardsFor(row, st.guardPercent)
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

// replacesProduct spots a file with another system's ids, whose rows would
// overwrite whichever products have the same ids here.
func (st *stager) replacesProduct(row *Row) bool {
	return st.spec.Source == FromFile && st.spec.Mode == Upsert &&
		catalog.SKUKey(row.New.SKU) != catalog.SKUKey(row.Old.SKU) && row.New.Name != row.Old.Name
}

func errSKUTaken(holder catalog.Listing) error {
	return problem.Conflict("sku_taken", "The SKU %s already belongs to product %s.", holder.SKU, number(holder.ID)).On("sku")
}

func (st *stager) fillCreation(row *Row, item Item) error {
	patch := catalog.Patch{catalog.FieldSKU: item.SKU}
	if st.spec.Currency != "" {
		patch[catalog.FieldCurrency] = st.spec.Currency
	}
	maps.Copy(patch, item.Set)
	values, err := patch.Apply(catalog.Blank())
	if err != nil {
		return err
	}
	row.ProductID, row.Version, row.Outcome = item.ID, 1, Created
	row.New, row.Fields, row.Digest = values, catalog.EveryField(), digest(values, catalog.AllFields)
	if item.ID == 0 {
		st.withoutID++
		row.IDOffset = st.withoutID
	}
	return nil
}

func (st *stager) fillEdit(row *Row, item Item, product catalog.Listing) (err error) {
	if item.undo != nil {
		err = undoEdit(row, item.undo)
	} else {
		row.New, err = item.applyTo(row.Old)
	}
	if err != nil {
		return err
	}
	row.Fields, row.Digest = row.Old.Diff(row.New), digest(row.New, catalog.AllFields)
	if row.Outcome = Changed; row.Fields == 0 {
		row.Outcome = Unchanged
	}
	if row.Fields.Has(catalog.FieldCurrency) && len(product.Offers) > 0 {
		return problem.Invalid("currency_in_sale", "The currency cannot change while the product is in sale %s.", number(product.Offers[0].SaleID)).On("currency")
	}
	if _, offer := product.At(st.now); offer != nil && offer.Sets.Has(row.Fields) {
		row.InSale, row.SaleEndsAt = true, offer.EndsAt
	}
	return nil
}

// applyTo returns current as the item's patch and price rule change it.
func (item Item) applyTo(current catalog.Values) (catalog.Values, error) {
	patch := item.Set
	if item.SKU != "" && catalog.SKUKey(item.SKU) != catalog.SKUKey(current.SKU) {
		patch = catalog.Patch{catalog.FieldSKU: item.SKU}
		maps.Copy(patch, item.Set)
	}
	next, err := patch.Apply(current)
	if err != nil || item.price == nil {
		return next, err
	}
	price, fault := item.price.reprice(next.Price, next.Currency)
	if fault != nil {
		return current, fault
	}
	next.Price = price
	return next, nil
}
