package batch

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

// duplicates finds rows that name the same product, or want the same new SKU.
type duplicates struct {
	byID  map[int64]*firstRow
	bySKU map[string]*firstRow
	// contradicted are the first rows with which a later one disagrees.
	contradicted []*firstRow
}

// A firstRow is the first row of a batch to name its product.
type firstRow struct {
	seq, line       int
	productID, hash int64
	// contradictedAt is the first later line that disagrees, or zero.
	contradictedAt int
}

func newDuplicates() duplicates {
	return duplicates{byID: map[int64]*firstRow{}, bySKU: map[string]*firstRow{}}
}

// add marks a row that repeats an earlier one, and refuses one that contradicts it.
func (d *duplicates) add(row *Row) error {
	var newSKU string
	if row.Fields.Has(catalog.FieldSKU) {
		newSKU = catalog.SKUKey(row.New.SKU)
	}
	hash := row.Digest ^ hashValues(row.New, catalog.EveryField()&^catalog.AllFields)
	first := d.byID[row.ProductID]
	if first == nil {
		first = d.bySKU[newSKU]
	}
	switch {
	case first == nil:
		first = &firstRow{seq: row.Seq, line: row.Line, productID: row.ProductID, hash: hash}
		if row.ProductID != 0 {
			d.byID[row.ProductID] = first
		}
		if newSKU != "" {
			d.bySKU[newSKU] = first
		}
		return nil
	case first.productID == row.ProductID && first.hash == hash:
		row.Outcome = Repeated
		return nil
	case first.contradictedAt == 0:
		first.contradictedAt = row.Line
		d.contradicted = append(d.contradicted, first)
	}
	return errDuplicate(first.line, row.Line)
}

func errDuplicate(firstLine, laterLine int) error {
	return problem.Invalid("duplicate_product", "Lines %s and %s name the same product, with different values.", number(firstLine), number(laterLine)).On("sku")
}

// failContradicted fails the first row of each disagreement too. Nothing says
// which row is right, so skipping errors must leave out both.
func (d *duplicates) failContradicted(ctx context.Context, db *database.DB, batchID int64) error {
	for chunk := range slices.Chunk(d.contradicted, stageChunk) {
		err := db.Write(ctx, func(tx *gorm.DB) error {
			for _, first := range chunk {
				if err := failRows(tx, batchID, []int{first.seq}, errDuplicate(first.line, first.contradictedAt)); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// failRows gives rows that are already stored a problem.
func failRows(tx *gorm.DB, batchID int64, seqs []int, cause error) error {
	var failed Row
	failed.fail(cause)
	for chunk := range slices.Chunk(seqs, stageChunk) {
		err := tx.Where("batch_id = ? AND seq IN ?", batchID, chunk).Select("outcome", "problems", "guards", "in_sale").Updates(&failed).Error
		if err != nil {
			return err
		}
	}
	return nil
}
