package batch

import (
	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/problem"
)

// replaceOffers retires the rows' present offers, and adds their new ones.
func (c commit) replaceOffers(rows string) error {
	retire := c.updateFromRows("shelflife_offers", []string{"until_version = r.version", "retired_by = r.batch_id"},
		"t.sale_id = ? AND t.retired_by = 0 AND t.product_id = r.product_id AND r.old_offer <> 0 AND "+rows)
	if err := c.tx.Exec(retire, c.offersID()).Error; err != nil {
		return err
	}
	return c.tx.Exec(`INSERT INTO shelflife_offers
		(product_id, from_version, sale_id, starts_at, ends_at, lasting, sets, price, campaign_tag, weight, flash_sale)
		SELECT r.product_id, r.version, ?, ?, ?, ?, r.new_offer, r.new_price, r.new_campaign_tag, r.new_weight, r.new_flash_sale
		FROM shelflife_batch_rows r WHERE r.new_offer <> 0 AND `+rows, c.offersID(), c.Period().StartsAt, c.EndsAt, c.Kind.OfPlan()).Error
}

// updateSale brings the sale's own record in line with its offers. A sale with
// none left has ended.
func (c commit) updateSale() error {
	endedBy, err := checkSaleOpen(c.tx, c.Batch)
	if err != nil {
		return err
	}
	// The write comes before the count, so that two batches of one sale count in turn.
	first := "UPDATE shelflife_sales SET ended_at = NULL, ended_by = 0 WHERE id = ? AND ended_by IN (0, ?)"
	args := []any{c.SaleID, endedBy}
	if c.Kind == SalePlan {
		first = "INSERT INTO shelflife_sales (id, name, actor, starts_at, ends_at) VALUES (?, ?, ?, ?, ?)"
		args = []any{c.SaleID, c.Note, c.Actor, c.StartsAt, c.EndsAt}
	}
	if result := c.tx.Exec(first, args...); result.Error != nil {
		return result.Error
	} else if result.RowsAffected == 0 {
		return errSaleEnded(c.SaleID)
	}
	var live int64
	if err := liveOffers(c.tx, c.SaleID).Count(&live).Error; err != nil {
		return err
	}
	if c.Kind == SaleEnd && live > 0 { // a product has joined since the draft was vetted
		return errStale
	}
	columns := map[string]any{"products": live}
	if live == 0 {
		columns = map[string]any{"products": c.Changed, "ended_at": c.db.Now(), "ended_by": c.ID}
	}
	return c.tx.Table("shelflife_sales").Where("id = ?", c.SaleID).Updates(columns).Error
}

// checkSaleOpen refuses a batch that would change a sale which has been ended.
// Only the undo of the batch that ended it may: then endedBy is that batch.
func checkSaleOpen(tx *gorm.DB, b Batch) (endedBy int64, err error) {
	if b.SaleID == 0 || b.Total() == 0 {
		return 0, nil
	}
	if err := tx.Raw("SELECT ended_by FROM shelflife_sales WHERE id = ?", b.SaleID).Scan(&endedBy).Error; err != nil || endedBy == 0 {
		return 0, err
	}
	// An end that was undone and redone is still the same end.
	for id := endedBy; id != 0; {
		if id == b.UndoOf {
			return endedBy, nil
		}
		var ender Batch
		if err := tx.Select("undo_of").Take(&ender, id).Error; err != nil {
			return 0, err
		}
		id = ender.UndoOf
	}
	return 0, errSaleEnded(b.SaleID)
}

func liveOffers(tx *gorm.DB, saleID int64) *gorm.DB {
	return tx.Table("shelflife_offers").Where("sale_id = ? AND retired_by = 0", saleID)
}

func errSaleEnded(saleID int64) error {
	return problem.Conflict("sale_over", "Sale %s has ended, so it cannot be changed.", number(saleID))
}
