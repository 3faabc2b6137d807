package declared

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/database"
)

// chunk is how many products one transaction indexes.
const chunk = 500

// An index is one transaction's access to shelflife_field_values.
//
// Whoever writes there holds the cursor's row, and reads the products only then.
// So a later write never has older values. A batch that commits after the read is
// past the cursor in the change log, and its products are read again.
type index struct {
	tx     *gorm.DB
	cursor fieldCursor
	fields catalog.DeclaredFields
}

func (s *Store) locked(ctx context.Context, work func(*index) error) error {
	return s.db.Write(ctx, func(tx *gorm.DB) (err error) {
		ix := &index{tx: tx}
		if err := database.ForUpdate(tx).Take(&ix.cursor, 1).Error; err != nil {
			return err
		}
		if ix.fields, err = catalog.ReadDeclaredFields(tx); err != nil {
			return err
		}
		return work(ix)
	})
}

type place struct{ FieldID, ProductID int64 }

type fieldValue struct {
	FieldID, ProductID int64
	Term               string
}

// update makes the index of some fields agree with some products. It writes only
// what differs.
func (ix *index) update(fields catalog.DeclaredFields, productIDs []int64) error {
	if len(fields) == 0 || len(productIDs) == 0 {
		return nil
	}
	wanted, err := ix.termsOf(fields, productIDs)
	if err != nil {
		return err
	}
	var stored []fieldValue
	if err := ix.tx.Where("field_id IN ? AND product_id IN ?", idsOf(fields), productIDs).Find(&stored).Error; err != nil {
		return err
	}
	outdated := map[int64][]int64{}
	for _, value := range stored {
		at := place{value.FieldID, value.ProductID}
		if term, ok := wanted[at]; ok && term == value.Term {
			delete(wanted, at)
		} else {
			outdated[at.FieldID] = append(outdated[at.FieldID], at.ProductID)
		}
	}
	for fieldID, ids := range outdated {
		if err := ix.tx.Where("field_id = ? AND product_id IN ?", fieldID, ids).Delete(&fieldValue{}).Error; err != nil {
			return err
		}
	}
	return ix.insert(wanted)
}

// insert goes in the order of the primary key, which keeps the table's pages full.
func (ix *index) insert(terms map[place]string) error {
	values := make([]fieldValue, 0, len(terms))
	for _, at := range slices.SortedFunc(maps.Keys(terms), comparePlaces) {
		values = append(values, fieldValue{at.FieldID, at.ProductID, terms[at]})
	}
	return ix.tx.CreateInBatches(values, chunk).Error
}

func comparePlaces(a, b place) int {
	return cmp.Or(cmp.Compare(a.FieldID, b.FieldID), cmp.Compare(a.ProductID, b.ProductID))
}

// termsOf holds one product's attributes at a time, since each may take 64 KB.
func (ix *index) termsOf(fields catalog.DeclaredFields, productIDs []int64) (map[place]string, error) {
	rows, err := ix.tx.Raw("SELECT id, attributes FROM shelflife_products WHERE id IN ?", productIDs).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	terms := make(map[place]string, len(fields)*len(productIDs))
	for rows.Next() {
		var id int64
		var text string
		if err := rows.Scan(&id, &text); err != nil {
			return nil, err
		}
		attributes, _ := catalog.ReadAttributes(text)
		for _, field := range fields {
			if term, ok := field.Term(attributes.Get(field.Key)); ok {
				terms[place{field.ID, id}] = term
			}
		}
	}
	return terms, rows.Err()
}

// updateAfter indexes the next chunk of products. It returns the id to go on
// from, which is zero at the end of the catalogue.
func (ix *index) updateAfter(fields catalog.DeclaredFields, id int64) (next int64, err error) {
	var ids []int64
	if err := ix.tx.Raw("SELECT id FROM shelflife_products WHERE id > ? ORDER BY id LIMIT ?", id, chunk).Scan(&ids).Error; err != nil {
		return id, err
	}
	if len(ids) == chunk {
		next = ids[chunk-1]
	}
	return next, ix.update(fields, ids)
}

// fill adds a chunk to the index of fields that are not ready. They share the
// reading, so one that is ahead goes back to where the others are.
func (ix *index) fill(fields catalog.DeclaredFields) (next int64, err error) {
	from := slices.MinFunc(fields, func(a, b catalog.DeclaredField) int { return cmp.Compare(a.FilledTo, b.FilledTo) }).FilledTo
	if next, err = ix.updateAfter(fields, from); err != nil {
		return 0, err
	}
	return next, ix.tx.Model(&catalog.DeclaredField{}).Where("id IN ?", idsOf(fields)).Updates(map[string]any{"filled_to": next, "ready": next == 0}).Error
}

// fillAtOnce spares a small catalogue the wait for the background job.
func (ix *index) fillAtOnce(field catalog.DeclaredField) (err error) {
	const chunks = 4
	for i := 0; i < chunks && !field.Ready && err == nil; i++ {
		field.FilledTo, err = ix.fill(catalog.DeclaredFields{field})
		field.Ready = field.FilledTo == 0
	}
	return err
}

// purge deletes a chunk of a removed field's index, and at last the field.
func (ix *index) purge(field catalog.DeclaredField) error {
	var ids []int64
	if err := ix.tx.Model(&fieldValue{}).Where("field_id = ?", field.ID).Order("product_id").Limit(chunk).Pluck("product_id", &ids).Error; err != nil {
		return err
	}
	if len(ids) == 0 {
		return ix.tx.Delete(&field).Error
	}
	return ix.tx.Where("field_id = ? AND product_id IN ?", field.ID, ids).Delete(&fieldValue{}).Error
}

func idsOf(fields catalog.DeclaredFields) []int64 {
	ids := make([]int64, len(fields))
	for i, field := range fields {
		ids[i] = field.ID
	}
	return ids
}
