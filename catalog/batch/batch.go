// Package batch is the one way in which products change.
//
// A batch is first staged as a draft, in short transactions. The draft's rows
// are the preview. One transaction then applies them all or none, and from
// then on they are the products' history.
package batch

import (
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Batch is a set of changes that happen together.
type Batch struct {
	ID     int64
	Kind   Kind
	Source Source
	State  State
	// Actor is the author. AppliedBy is set only if someone else applied the batch.
	Actor     string
	AppliedBy string
	Note      string
	// Maker is the user who made the token that is the author.
	Maker string
	Approval
	// File is nil unless the batch was imported.
	File *File `gorm:"serializer:json"`
	// UndoOf is the batch that this one undoes, and UndoneBy the latest that undid it.
	UndoOf   int64
	UndoneBy int64
	// Standing says how much of the batch its undos have left. Get and List set it.
	Standing Standing `gorm:"-"`
	// SaleID, StartsAt and EndsAt are set if the Kind is OfSale. A sale takes the
	// id of the batch that plans it, when that is applied.
	SaleID   int64
	StartsAt *time.Time
	EndsAt   *time.Time
	// PlanID and EffectiveAt are set if the Kind is OfPlan, and in the Edit that stores
	// a plan. A plan takes the id of the batch that makes it, when that is applied.
	PlanID      int64
	EffectiveAt *time.Time
	// PublishNow says that the author would not wait for expiry.
	PublishNow bool
	// Fields are those that any row changes.
	Fields catalog.Fields
	Counts
	// PrivatelyGuarded is how many of the Guarded rows viewers are not told of.
	PrivatelyGuarded int
	// Followed counts the rows that are FollowedBy a plan, and ShortHistories those with a ShortHistory.
	Followed, ShortHistories int
	// Progress is how many of Counts.Rows an apply has been through.
	Progress int
	// Attempt counts applies and requests for approval, so that an earlier one cannot commit later.
	Attempt int
	// Failure says why the State is Failed.
	Failure *problem.Error `gorm:"serializer:json"`
	// RequestKey and RequestHash are digests of Spec.Key and Spec.Request.
	RequestKey  *string
	RequestHash string
	CreatedAt   time.Time
	// TouchedAt is the last heartbeat of whoever stages or applies the batch.
	TouchedAt time.Time
	AppliedAt *time.Time
}

// Period returns when the batch's sale runs, or from when its planned values
// hold. It is zero for an Edit.
func (b Batch) Period() catalog.Period {
	if b.Kind.OfPlan() {
		return catalog.Period{StartsAt: *b.EffectiveAt}
	}
	if b.StartsAt == nil {
		return catalog.Period{}
	}
	return catalog.Period{StartsAt: *b.StartsAt, EndsAt: b.EndsAt}
}

// offersID is the sale or the plan whose offers the batch changes. It is zero for an Edit.
func (b Batch) offersID() int64 {
	if b.Kind.OfPlan() {
		return b.PlanID
	}
	return b.SaleID
}

// Kind says what a batch acts on.
type Kind string

// The kinds.
const (
	Edit       Kind = "edit"        // creates products, or changes their own values
	SalePlan   Kind = "sale"        // plans a timed sale
	SaleChange Kind = "sale_change" // corrects, adds or removes rows of one
	SaleEnd    Kind = "sale_end"    // removes every row of one

	PlannedEdit Kind = "plan"        // plans regular values for a later time
	PlanChange  Kind = "plan_change" // cancels rows of a plan, or brings them back
)

// OfSale reports whether a batch of this kind acts on a timed sale.
func (k Kind) OfSale() bool { return k == SalePlan || k == SaleChange || k == SaleEnd }

// OfPlan reports whether a batch of this kind acts on a planned change before its time.
func (k Kind) OfPlan() bool { return k == PlannedEdit || k == PlanChange }

// Source says how a batch was entered.
type Source string

// The sources.
const (
	FromForm Source = "form"
	FromGrid Source = "grid"
	FromRule Source = "rule"
	FromFile Source = "file"
	FromAPI  Source = "api"
	FromLink Source = "link" // the shop's own table
	FromPlan Source = "plan" // a planned change whose time has come
)

// State is where a batch is in its life.
type State string

// The states.
const (
	Staging   State = "staging" // its rows are still being written
	Draft     State = "draft"
	Applying  State = "applying"
	Applied   State = "applied" // in the database; customers may still get older values
	Visible   State = "visible"
	Failed    State = "failed" // nothing was changed, and it may be applied again
	Discarded State = "discarded"

	AwaitingApproval State = "awaiting_approval" // nothing changes until a second person approves it
	Rejected         State = "rejected"
)

// Pending reports whether the batch may yet be applied or discarded.
func (s State) Pending() bool { return s == Draft || s == Failed }

// Committed reports whether the batch's changes are in the database.
func (s State) Committed() bool { return s == Applied || s == Visible }

// Counts are a batch's rows by Outcome.
type Counts struct {
	Changed   int
	Created   int
	Unchanged int
	Repeated  int
	Unmatched int
	Invalid   int
	Conflicts int
	// Guarded and InSale count among the changed and created rows. InSale is those
	// whose change a running timed sale hides.
	Guarded int
	InSale  int
}

// Total returns how many products the batch changes or creates.
func (c Counts) Total() int { return c.Changed + c.Created }

// Faulty returns how many rows cannot be applied.
func (c Counts) Faulty() int { return c.Unmatched + c.Invalid + c.Conflicts }

// Rows returns how many rows there are in all.
func (c Counts) Rows() int { return c.Total() + c.Unchanged + c.Repeated + c.Faulty() }
