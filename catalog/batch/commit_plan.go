package batch

import (
	"slices"

	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
)

// updatePlans brings up to date the records of the batch's own plan, and of the
// plans whose fields it changes. Its checks of the time come as late in the
// transaction as they can.
func (c commit) updatePlans() error {
	if c.Followed > 0 {
		if err := c.markEditedPlans(); err != nil {
			return err
		}
	}
	if !c.Kind.OfPlan() {
		return nil
	}
	if c.Kind == PlannedEdit {
		if err := c.tx.Create(&Plan{ID: c.PlanID, Name: c.Note, Actor: c.Actor, EffectiveAt: *c.EffectiveAt}).Error; err != nil {
			return err
		}
	}
	if _, err := c.recountPlan(c.PlanID); err != nil {
		return err
	}
	return c.checkAhead(c.db.Now())
}

// markEditedPlans marks the planned values that will replace the batch's.
func (c commit) markEditedPlans() error {
	const followers = "t.product_id = r.product_id AND t.lasting AND t.retired_by = 0 AND t.sets & r.fields <> 0 AND " +
		"t.starts_at >= r.followed_at AND r.batch_id = ? AND r.outcome = 'changed'"
	if err := c.tx.Exec(c.updateFromRows("shelflife_offers", []string{"edited_by = r.batch_id"}, followers), c.ID).Error; err != nil {
		return err
	}
	var ids []int64
	if err := c.tx.Raw("SELECT DISTINCT t.sale_id FROM "+rowsJoin(c.db, "shelflife_offers t")+" WHERE "+followers, c.ID).Scan(&ids).Error; err != nil {
		return err
	}
	slices.Sort(ids)
	for _, id := range ids {
		plan, err := c.recountPlan(id)
		if err != nil {
			return err
		}
		// An edit after the plan's time must not be replaced by it. The recheck stores the plan first.
		if !plan.EffectiveAt.After(c.db.Now()) {
			return errStale
		}
		what := i18n.Say("Changed values that planned change %s, by %s, will replace", number(id), plan.Actor)
		if err := audit.Record(c.tx, audit.Entry{Actor: c.Actor, Area: audit.Products, Subject: number(id), What: what}); err != nil {
			return err
		}
	}
	return nil
}

// recountPlan locks before it counts, so that two batches of one plan count in turn.
func (c commit) recountPlan(id int64) (plan Plan, err error) {
	if err := database.ForUpdate(c.tx).Take(&plan, id).Error; err != nil {
		return plan, err
	}
	if plan.StoredBy != 0 {
		return plan, errPlanOver(id)
	}
	var counts struct{ Products, Edited int }
	if err := liveOffers(c.tx, id).Select("COUNT(*) AS products, COUNT(NULLIF(edited_by, 0)) AS edited").Scan(&counts).Error; err != nil {
		return plan, err
	}
	plan.Products, plan.Edited = counts.Products, counts.Edited
	return plan, c.tx.Select("products", "edited").Updates(&plan).Error
}
