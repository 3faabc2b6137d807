package batch

import (
	"context"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
)

const (
	// FieldEffectiveAt is what forms and the API call Spec.EffectiveAt.
	FieldEffectiveAt = "effective_at"
	// CodeTimePassed refuses a batch whose planned time is no longer ahead.
	CodeTimePassed = "time_passed"

	codePlanClash = "plan_clash"
	// maxPlansAhead limits the planned changes of one product, since its cache
	// entry carries them all.
	maxPlansAhead = 20
)

func errNotPlannable() *problem.Error {
	return problem.Invalid("not_plannable", "Only changes to the price, campaign tag, weight and flash-sale switch of existing products can be planned for a time.")
}

// planHeader makes b a planned change, or a change to one.
func (spec Spec) planHeader(b *Batch, now time.Time) error {
	b.Kind, b.PlanID, b.EffectiveAt = PlannedEdit, spec.planID, new(spec.EffectiveAt.UTC().Truncate(time.Microsecond))
	if spec.planID != 0 {
		b.Kind = PlanChange
	}
	switch {
	case spec.StartsAt != nil || spec.EndsAt != nil:
		return problem.Invalid("sale_or_plan", "Give either a sale's start and end, or a time from which the values are the regular ones, but not both.").On(FieldEffectiveAt)
	case spec.Mode != Update:
		return errNotPlannable().On(FieldEffectiveAt)
	case b.EffectiveAt.After(now.AddDate(yearsAhead, 0, 0)):
		return errTooFar().On(FieldEffectiveAt)
	}
	return b.checkAhead(now)
}

// checkAhead refuses a plan's batch once its time has come. Values that took
// effect later than was said would be a surprise.
func (b Batch) checkAhead(now time.Time) error {
	switch {
	case !b.Kind.OfPlan() || b.EffectiveAt.After(now):
		return nil
	case b.Kind == PlanChange:
		return errPlanOver(b.PlanID)
	}
	return problem.Invalid(CodeTimePassed, "The planned time has passed, so nothing was changed. Choose a later one, or apply the values at once.").On(FieldEffectiveAt)
}

func errPlanOver(id int64) error {
	return problem.Conflict(CodeTimePassed, "The time of planned change %s has come, so it can no longer be cancelled or brought back.", number(id))
}

func errCurrencyInPlan(id int64) error {
	return problem.Invalid("currency_in_plan", "The currency cannot change while the product is in planned change %s.", number(id)).On("currency")
}

// checkUpgraded refuses a plan while the first release is running, which would
// take it for a sale. That cannot start again later, since it refuses this schema.
func (s *Store) checkUpgraded(ctx context.Context, b Batch) error {
	if b.Kind != PlannedEdit {
		return nil
	}
	running, err := settings.FirstReleaseRunning(ctx, s.db)
	if err != nil || !running {
		return err
	}
	return problem.Conflict("upgrade_in_progress",
		"An older Shelflife, which knows no planned changes, is still running. Plan this once every instance has been upgraded.").On(FieldEffectiveAt)
}

// fillPlanned completes a row of a plan's batch. A plan made after this check
// raises the product's version, which the apply notices.
func (st *stager) fillPlanned(row *Row, product catalog.Listing) error {
	row.Digest = digest(row.New, row.NewOffer|catalog.FieldCurrency)
	if row.OldOffer != 0 || row.NewOffer == 0 {
		return nil
	}
	for _, other := range product.Plans {
		if other.StartsAt.Equal(*st.batch.EffectiveAt) && other.Sets.Has(row.NewOffer) {
			return problem.Invalid(codePlanClash, "Planned change %s already sets this for the same time. Take the product out of it, or choose another time.",
				number(other.SaleID)).On((other.Sets & row.NewOffer).String())
		}
	}
	if len(product.Plans) >= maxPlansAhead {
		return problem.Invalid("too_many_plans", "The product already has %s planned changes, which is the limit.", number(len(product.Plans))).On(FieldEffectiveAt)
	}
	return nil
}

// noteFollower finds the first planned change that will replace a value of the row.
func (st *stager) noteFollower(row *Row, product catalog.Listing) {
	if st.batch.Kind != Edit && st.batch.Kind != PlannedEdit {
		return
	}
	for _, plan := range product.Plans {
		if plan.Sets.Has(row.Fields) && plan.StartsAt.After(st.batch.Period().StartsAt) {
			row.FollowedBy, row.FollowedAt = plan.SaleID, &plan.StartsAt
			return
		}
	}
}
