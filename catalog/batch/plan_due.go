package batch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/loop"
)

const (
	plansEvery   = 250 * time.Millisecond
	plansTimeout = 5 * time.Minute // for the largest batch
)

// RunPlans stores the planned changes whose time has come, until ctx ends.
// Customers and checkout do not wait for it; filters, the change log and undo do.
// One instance is enough, and several do no harm.
func (s *Store) RunPlans(ctx context.Context) {
	loop.Loop{Name: "store_planned_changes", Every: plansEvery, Timeout: plansTimeout, Log: s.log}.Run(ctx, s.storeDuePlans)
}

// storeDuePlans goes in order of time, so that a later plan's values stay.
func (s *Store) storeDuePlans(ctx context.Context) error {
	for {
		plan, err := s.firstDue(s.db.WithContext(ctx))
		if err != nil || plan.ID == 0 {
			return err
		}
		var b Batch
		err = s.db.Write(ctx, func(tx *gorm.DB) (err error) {
			b, err = s.storePlan(tx, plan)
			return err
		})
		switch {
		case err == nil:
			s.onApplied(ctx, b.ID)
		case !errors.Is(err, errStateChanged):
			return fmt.Errorf("store planned change %d: %w", plan.ID, err)
		}
	}
}

func (s *Store) firstDue(tx *gorm.DB) (plan Plan, err error) {
	err = unstoredPlans(tx).Where("effective_at <= ?", s.db.Now()).Limit(1).Find(&plan).Error
	return plan, err
}

// storePlan stages and commits a batch in one transaction. Its values are in
// force already, so nothing may refuse it: no guard, conflict or person.
func (s *Store) storePlan(tx *gorm.DB, plan Plan) (Batch, error) {
	if err := s.lockPlan(tx, plan.ID); err != nil {
		return Batch{}, err
	}
	now := s.db.Now()
	b := Batch{
		Kind: Edit, Source: FromPlan, State: Applying, Actor: plan.Actor, Note: plan.Name,
		PlanID: plan.ID, EffectiveAt: &plan.EffectiveAt, CreatedAt: now, TouchedAt: now,
	}
	if err := tx.Create(&b).Error; err != nil {
		return b, err
	}
	if err := tx.Exec(insertPlannedRows(), b.ID, plan.ID).Error; err != nil {
		return b, err
	}
	if err := s.recount(tx, b); err != nil {
		return b, err
	}
	if err := tx.Take(&b, b.ID).Error; err != nil {
		return b, err
	}
	c := commit{db: s.db, tx: tx, Batch: b}
	retire := c.updateFromRows("shelflife_offers", []string{"until_version = r.version", "retired_by = r.batch_id"},
		"t.sale_id = ? AND t.retired_by = 0 AND t.product_id = r.product_id AND r.batch_id = ?")
	if err := tx.Exec(retire, plan.ID, b.ID).Error; err != nil {
		return b, err
	}
	if err := tx.Model(&plan).Update("stored_by", b.ID).Error; err != nil {
		return b, err
	}
	return b, c.run(new(atomic.Int64))
}

// lockPlan locks a plan's products and then its record, as other batches do. It
// returns errStateChanged unless the plan is then still the first that is due.
func (s *Store) lockPlan(tx *gorm.DB, id int64) error {
	if !s.db.IsSQLite() {
		products := "SELECT COUNT(*) FROM " + rowsJoin(s.db, "shelflife_products t FORCE INDEX (PRIMARY)") +
			" ON t.id = r.product_id WHERE r.batch_id = ? AND r.outcome = 'changed' FOR UPDATE"
		if err := tx.Raw(products, id).Scan(new(int64)).Error; err != nil {
			return err
		}
	}
	if err := database.ForUpdate(tx).Take(&Plan{}, id).Error; err != nil {
		return err
	}
	first, err := s.firstDue(tx)
	if err == nil && first.ID != id {
		return errStateChanged
	}
	return err
}

// insertPlannedRows returns the statement that gives a batch a row for each live
// offer, o, of a plan. A product, p, that has the values already gets one too,
// with no fields: its offer is retired, which takes a version.
func insertPlannedRows() string {
	var old, next, differs []string
	for field := range catalog.EveryField().Each() {
		before := "p." + field.String()
		if field.Is(catalog.Long) {
			before = "''"
		}
		after := before
		if field.Is(catalog.ForSales) {
			after = fmt.Sprintf("CASE WHEN o.sets & %[1]d <> 0 THEN o.%[1]s ELSE p.%[1]s END", field)
			// The offer's column comes first, so that SQLite compares letter case.
			differs = append(differs, fmt.Sprintf("CASE WHEN o.%[1]s <> p.%[1]s THEN o.sets & %[1]d ELSE 0 END", field))
		}
		old, next = append(old, before), append(next, after)
	}
	const seq = "ROW_NUMBER() OVER (ORDER BY o.product_id)"
	return "INSERT INTO shelflife_batch_rows (batch_id, seq, line, product_id, version, outcome, fields, guards, in_sale, id_offset, digest, old_offer, new_offer, " +
		catalog.Columns("old_") + ", " + catalog.Columns("new_") + ") " +
		"SELECT ?, " + seq + ", " + seq + ", p.id, p.version + 1, 'changed', " + strings.Join(differs, " + ") + ", 0, FALSE, 0, 0, 0, 0, " +
		strings.Join(old, ", ") + ", " + strings.Join(next, ", ") +
		" FROM shelflife_offers o JOIN shelflife_products p ON p.id = o.product_id WHERE o.sale_id = ? AND o.retired_by = 0"
}
