package batch

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// claims finds rows that name the same product, or want the same new SKU.
type claims struct {
	byID    map[int64]*claim
	bySKU   map[string]*claim
	clashes []*claim
}

// A claim is the first row to name a product.
type claim struct {
	seq, line         int
	productID, digest int64
	// rivalLine is the first later line that disagrees, or zero.
	rivalLine int
}

func newClaims() claims {
	return claims{byID: map[int64]*claim{}, bySKU: map[string]*claim{}}
}

// claim marks a row that repeats an earlier one, and refuses one that contradicts it.
func (c *claims) claim(row *Row) error {
	var newSKU string
	if row.Fields.Has(catalog.FieldSKU) {
		newSKU = catalog.SKUKey(row.New.SKU)
	}
	first := c.byID[row.ProductID]
	if first == nil {
		first = c.bySKU[newSKU]
	}
	switch {
	case first == nil:
		first = &claim{seq: row.Seq, line: row.Line, productID: row.ProductID, digest: row.Digest}
		if row.ProductID != 0 {
			c.byID[row.ProductID] = first
		}
		if newSKU != "" {
			c.bySKU[newSKU] = first
		}
		return nil
	case first.productID == row.ProductID && first.digest == row.Digest:
		row.Outcome = Repeated
		return nil
	case first.rivalLine == 0:
		first.rivalLine = row.Line
		c.clashes = append(c.clashes, first)
	}
	return errClash(first.line, row.Line)
}

func errClash(firstLine, laterLine int) error {
	return problem.Invalid("duplicate_product", "Lines %s and %s name the same product, with different values.", number(firstLine), number(laterLine)).On("sku")
}

// failClashes goes back to the first row of each disagreement. Nothing says
// which row is right, so skipping errors must leave out both.
func (c *claims) failClashes(ctx context.Context, s *Store, batchID int64) error {
	for chunk := range slices.Chunk(c.clashes, stageChunk) {
		err := s.db.Write(ctx, func(tx *gorm.DB) error {
			for _, first := range chunk {
				if err := failRows(tx, batchID, []int{first.seq}, errClash(first.line, first.rivalLine)); err != nil {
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
