package batch

import (
	"errors"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// CodeStale is the code of a conflict with another edit of the same product.
const CodeStale = "stale_version"

// codeEditedSince stands for CodeStale in an undo.
const codeEditedSince = "edited_since"

// explain says of each field in conflict who changed it, to what, and when.
func (st *stager) explain(conflicts catalog.Fields, row *Row) error {
	code := CodeStale
	if st.batch.UndoOf != 0 {
		code = codeEditedSince
	}
	if conflicts.Has(catalog.FieldCurrency) { // it accounts for the amounts
		conflicts &^= catalog.FieldsWith(catalog.Money)
	}
	var problems []error
	for field := range conflicts.Each() {
		value := catalog.Excerpt(row.Old.Text(field))
		var cause *problem.Error
		switch r, found := st.lastChange(field, row); {
		case !found:
			cause = problem.Conflict(code, "This is now “%s”, after a change made outside Shelflife.", value)
		case r.Batch.Kind != Edit && r.NewOffer == 0:
			return problem.Conflict(code, "%s took the product out of the sale at %s, in batch %s.", r.Batch.Actor, st.timeOf(r), number(r.BatchID)).On(field.String())
		default:
			cause = problem.Conflict(code, "%s changed this to “%s” at %s, in batch %s.", r.Batch.Actor, value, st.timeOf(r), number(r.BatchID))
		}
		problems = append(problems, cause.On(field.String()))
	}
	return errors.Join(problems...)
}

// lastChange finds the revision that gave a field the value in row.Old.
func (st *stager) lastChange(field catalog.Fields, row *Row) (Revision, bool) {
	for _, r := range st.history[row.ProductID] {
		ofThisSale := r.Batch.Kind != Edit && r.Batch.SaleID == st.batch.SaleID
		switch {
		case r.Version >= row.Version, !r.Fields.Has(field):
		case ofThisSale && r.NewOffer == 0 && row.OldOffer == 0:
			return r, true
		case ofThisSale, r.Batch.Kind == Edit && !row.OldOffer.Has(field):
			return r, r.New.Text(field) == row.Old.Text(field)
		}
	}
	return Revision{}, false
}

// errVersionMoved refuses an item whose Version the product no longer has.
func (st *stager) errVersionMoved(product catalog.Listing, wanted int64) error {
	for _, r := range st.history[product.ID] {
		if r.Version == product.Version {
			return problem.Conflict(CodeStale, "This product is at version %s, not %s: %s changed its %s at %s, in batch %s.",
				number(product.Version), number(wanted), r.Batch.Actor, r.Fields.String(), st.timeOf(r), number(r.BatchID)).On("version")
		}
	}
	return problem.Conflict(CodeStale, "Someone else has changed this product: it is at version %s, not %s.",
		number(product.Version), number(wanted)).On("version")
}

func (st *stager) timeOf(r Revision) string {
	return r.Batch.AppliedAt.In(st.settings.Location()).Format(time.DateTime + " MST")
}

// errNewGuard refuses a draft's row that another edit has made suspect.
func (st *stager) errNewGuard(row *Row) error {
	for _, r := range st.history[row.ProductID] {
		if r.Version == row.Version-1 {
			return problem.Conflict(CodeStale, "%s changed this product at %s, in batch %s, and this row now needs confirmation.",
				r.Batch.Actor, st.timeOf(r), number(r.BatchID)).On("price")
		}
	}
	return problem.Conflict(CodeStale, "Someone else changed this product after the batch was prepared.").On("version")
}
