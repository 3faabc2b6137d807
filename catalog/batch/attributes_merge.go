package batch

import (
	"slices"

	"github.com/shelflife/shelflife/catalog"
)

// attributesOnto lays the edit's attributes over the current ones, key by key.
// It is not ok if a text is no object, and so can only be taken whole.
func (e edit) attributesOnto(current string) (next string, conflicts []string, ok bool) {
	unknown := e.unknown.Has(catalog.FieldAttributes)
	if current == e.from.Attributes && !unknown {
		return e.to.Attributes, nil, true
	}
	changes, bothObjects := catalog.DiffAttributes(e.from.Attributes, e.to.Attributes)
	merged, isObject := catalog.ReadAttributes(current)
	if !bothObjects || !isObject {
		return "", nil, false
	}
	next = current
	changes = slices.DeleteFunc(changes, func(change catalog.AttributeChange) bool { return merged.Get(change.Key).Equal(change.New) })
	for _, change := range changes {
		if unknown || !merged.Get(change.Key).Equal(change.Old) {
			conflicts = append(conflicts, change.Key)
		}
		merged.Set(change.Key, change.New)
	}
	if len(changes) > 0 {
		next = merged.String()
	}
	return next, conflicts, true
}

// byKey narrows an edit of the attributes to the keys that it changes, and returns
// those in conflict. The result agrees with current on the attributes that were seen,
// so that onto finds no conflict of its own in them.
func (e edit) byKey(current snapshot) (_ edit, conflicts []string) {
	if !e.fields.Has(catalog.FieldAttributes) {
		return e, nil
	}
	next, conflicts, ok := e.attributesOnto(current.Attributes)
	if ok {
		e.from.Attributes, e.to.Attributes = current.Attributes, next
		e.unknown &^= catalog.FieldAttributes
	}
	return e, conflicts
}

// lastChangeOfKey finds the revision that gave a key the value in row.Old.
func (st *stager) lastChangeOfKey(key string, value catalog.Attribute, row *Row) (Revision, bool) {
	for _, r := range st.history[row.ProductID] {
		if r.Version >= row.Version || !r.Fields.Has(catalog.FieldAttributes) {
			continue
		}
		changes, _ := catalog.DiffAttributes(r.Old.Attributes, r.New.Attributes)
		if i := slices.IndexFunc(changes, func(change catalog.AttributeChange) bool { return change.Key == key }); i >= 0 {
			return r, changes[i].New.Equal(value)
		}
	}
	return Revision{}, false
}

// askByKey makes an item that repeats a row ask only for the keys that the row
// changes, so that it keeps the keys which others have changed since.
func (item *Item) askByKey(r Row) {
	if !r.Fields.Has(catalog.FieldAttributes) || r.Old.SKU == "" {
		return
	}
	if changes, ok := catalog.DiffAttributes(r.Old.Attributes, r.New.Attributes); ok {
		item.keyChanges = changes
		delete(item.Set, catalog.FieldAttributes)
	}
}

// maxErasedKeys keeps File.ErasedKeys small enough to store with its batch.
const maxErasedKeys = 100

// countErased notes the keys that a file's row removes by replacing the attributes whole.
func (st *stager) countErased(row *Row, item Item) {
	_, whole := item.Set[catalog.FieldAttributes]
	if !whole || st.batch.File == nil || row.Outcome != Changed || !row.Fields.Has(catalog.FieldAttributes) {
		return
	}
	changes, _ := catalog.DiffAttributes(row.Old.Attributes, row.New.Attributes)
	for _, change := range changes {
		if text, asked := item.Attributes[change.Key]; change.New != "" || asked && text == "" {
			continue
		}
		key := catalog.Excerpt(change.Key)
		if st.erased[key] == 0 && len(st.erased) >= maxErasedKeys {
			key = "…"
		}
		st.erased[key]++
	}
}
