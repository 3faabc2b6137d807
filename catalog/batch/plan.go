package batch

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Plan is a planned change: values that become the regular ones at a set time.
//
// Until then they are lasting offers, which every read and every cache entry
// carries, so the switch needs no job. RunPlans then stores them in the products'
// own rows, by a second batch.
type Plan struct {
	// ID is that of the batch that planned it.
	ID          int64
	Name        string
	Actor       string
	EffectiveAt time.Time
	// Products is how many it changes: zero once it is cancelled. For Edited of
	// them, someone has since changed a field that it sets.
	Products int
	Edited   int
	// StoredBy is the batch that stored the values. It is zero until their time.
	StoredBy int64
}

// PlanPhase is where a plan is in its life.
type PlanPhase string

// The phases.
const (
	PlanUpcoming  PlanPhase = "upcoming" // it can still be cancelled
	PlanEffective PlanPhase = "effective"
	PlanCancelled PlanPhase = "cancelled"
)

// PhaseAt returns the plan's phase at now.
func (p Plan) PhaseAt(now time.Time) PlanPhase {
	switch {
	case p.Products == 0:
		return PlanCancelled
	case p.EffectiveAt.After(now):
		return PlanUpcoming
	default:
		return PlanEffective
	}
}

// Plan returns one planned change.
func (s *Store) Plan(ctx context.Context, id int64) (Plan, error) {
	var plan Plan
	err := s.db.WithContext(ctx).Take(&plan, id).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return plan, problem.NotFound("plan_not_found", "No planned change has the id %s.", number(id))
	}
	return plan, err
}

// Plans returns the planned changes that are still to come, earliest first.
func (s *Store) Plans(ctx context.Context, limit int) ([]Plan, error) {
	var plans []Plan
	err := unstoredPlans(s.db.WithContext(ctx)).Where("effective_at > ?", s.db.Now()).Limit(limit).Find(&plans).Error
	return plans, err
}

// PlansBefore pages through all planned changes, or the open ones, highest id
// first. before is zero for the first page.
func (s *Store) PlansBefore(ctx context.Context, before int64, onlyOpen bool, limit int) ([]Plan, error) {
	tx := s.db.WithContext(ctx).Order("id DESC").Limit(limit)
	if before != 0 {
		tx = tx.Where("id < ?", before)
	}
	if onlyOpen {
		tx = tx.Where("stored_by = 0 AND products > 0 AND effective_at > ?", s.db.Now())
	}
	var plans []Plan
	err := tx.Find(&plans).Error
	return plans, err
}

func unstoredPlans(tx *gorm.DB) *gorm.DB {
	return tx.Where("stored_by = 0 AND products > 0").Order("effective_at, id")
}

// An Interim is a batch that changed fields for which a plan has other values.
type Interim struct {
	BatchID int64
	Actor   string
	// Products counts those whose planned fields no later batch has changed.
	Products int
}

// Interims returns the latest batches, at most limit, whose values a plan will
// replace, or has replaced.
func (s *Store) Interims(ctx context.Context, plan Plan, limit int) (interims []Interim, err error) {
	if plan.Edited == 0 {
		return nil, nil
	}
	err = s.db.WithContext(ctx).Raw(`SELECT b.id AS batch_id, b.actor, edits.products FROM (
			SELECT edited_by, COUNT(*) AS products FROM shelflife_offers WHERE sale_id = ? AND retired_by = ? AND edited_by <> 0 GROUP BY edited_by
		) edits JOIN shelflife_batches b ON b.id = edits.edited_by ORDER BY b.id DESC LIMIT ?`, plan.ID, plan.StoredBy, limit).Scan(&interims).Error
	return interims, err
}

// StageCancel stages the cancellation of a planned change: for the given
// products, or with none for all. It is the undo of the plan's batch, but is
// refused once the plan's time has come.
func (s *Store) StageCancel(ctx context.Context, spec Spec, planID int64, productIDs ...int64) (Batch, error) {
	plan, err := s.Plan(ctx, planID)
	if err != nil {
		return Batch{}, err
	}
	return s.stageUndo(ctx, spec, Batch{ID: plan.ID, Kind: PlannedEdit, PlanID: plan.ID, EffectiveAt: &plan.EffectiveAt}, productIDs)
}

// undoTarget returns the batch to take back in place of done. Once a plan has
// taken effect, that is the one that stored it.
func (s *Store) undoTarget(ctx context.Context, done Batch) (Batch, error) {
	if done.Kind != PlannedEdit || done.PlanID == 0 || done.EffectiveAt.After(s.db.Now()) {
		return done, nil
	}
	if err := s.storeDuePlans(ctx); err != nil {
		return done, err
	}
	plan, err := s.Plan(ctx, done.PlanID)
	if err != nil || plan.StoredBy == 0 {
		return done, err
	}
	return s.Get(ctx, plan.StoredBy)
}

// CanReschedule reports whether Reschedule takes the batch.
func (b Batch) CanReschedule() bool {
	return b.State.Pending() && (b.Kind == Edit || b.Kind == PlannedEdit) && b.UndoOf == 0 && b.Source != FromLink &&
		b.Fields&^catalog.FieldsWith(catalog.ForSales) == 0
}

// Reschedule replaces a draft with one that gives the same values at another
// time or, if at is nil, as soon as it is applied.
func (s *Store) Reschedule(ctx context.Context, id int64, at *time.Time) (Batch, error) {
	old, err := s.Recheck(ctx, id)
	switch {
	case err != nil:
		return Batch{}, err
	case !old.State.Pending():
		return Batch{}, errNotDraft(id)
	case !old.CanReschedule():
		return Batch{}, errNotPlannable().On(FieldEffectiveAt)
	case old.Conflicts > 0: // staging again would lay its values over the other edits
		return Batch{}, problem.Conflict(CodeStale, "Some of these products have been edited since. Settle the conflicts first, and then choose the time.").On(FieldEffectiveAt)
	}
	old.Kind, old.EffectiveAt = Edit, at
	return s.restage(ctx, old, old.Actor, func(row Row) Item {
		row.Fields |= row.Stated
		return row.asItem()
	})
}
