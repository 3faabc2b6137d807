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
	if conflicts.Has(catalog.FieldCurrency) { // it accounts for the amounts
		conflicts &^= catalog.FieldsWith(catalog.Money)
	}
	var problems []error
	for field := range conflicts.Each() {
		r, found := st.lastChange(field, row)
		if found && r.Batch.Kind.OfSale() && r.NewOffer == 0 {
			return problem.Conflict(st.conflictCode(), "%s took the product out of the sale at %s, in batch %s.", r.Batch.Actor, st.timeOf(r), number(r.BatchID)).On(field.String())
		}
		problems = append(problems, st.errChangedTo(row.Old.Text(field), r, found).On(field.String()))
	}
	return errors.Join(problems...)
}

// explainKeys is explain for single attributes. An object may have thousands, so it takes the first few.
func (st *stager) explainKeys(keys []string, row *Row) error {
	const most = 20
	current, _ := catalog.ReadAttributes(row.Old.Attributes)
	var problems []error
	for _, key := range keys[:min(len(keys), most)] {
		r, found := st.lastChangeOfKey(key, current.Get(key), row)
		problems = append(problems, st.errChangedTo(current.Get(key).Text(), r, found).On(catalog.AttributePrefix+catalog.Excerpt(key)))
	}
	return errors.Join(problems...)
}

// errChangedTo blames a revision for a value, if one was found.
func (st *stager) errChangedTo(value string, r Revision, found bool) *problem.Error {
	if value = catalog.Excerpt(value); !found {
		return problem.Conflict(st.conflictCode(), "This is now “%s”, after a change made outside Shelflife.", value)
	}
	return problem.Conflict(st.conflictCode(), "%s changed this to “%s” at %s, in batch %s.", r.Batch.Actor, value, st.timeOf(r), number(r.BatchID))
}

func (st *stager) conflictCode() string {
	if st.batch.UndoOf != 0 {
		return codeEditedSince
	}
	return CodeStale
}

// lastChange finds the revision that gave a field the value in row.Old.
func (st *stager) lastChange(field catalog.Fields, row *Row) (Revision, bool) {
	for _, r := range st.history[row.ProductID] {
		ofThisSale := r.Batch.Kind != Edit && r.Batch.offersID() == st.batch.offersID()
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
