package batch

import (
	"hash/fnv"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Row is what one item of a batch does to one product.
type Row struct {
	BatchID int64
	// Seq numbers a batch's rows from 1. Line is the item's place in its source.
	Seq  int
	Line int
	// ProductID is zero for an unmatched row, and for a creation without an id
	// of its own until it is applied.
	ProductID int64
	// Version is the version that the row gives the product.
	Version int64
	Outcome Outcome
	// Fields are those in which Old and New differ, an amount whose currency
	// changes, and those that a sale begins or ceases to set.
	Fields   catalog.Fields
	Guards   Guards
	Problems []*problem.Error `gorm:"serializer:json"`
	// InSale says that a running timed sale hides the new values, until SaleEndsAt or,
	// if that is nil, until it is ended.
	InSale     bool
	SaleEndsAt *time.Time
	// Stated are the fields for sales that the item gave, changed or not, for Reschedule.
	Stated catalog.Fields
	// FollowedBy is the first plan that will replace a new value, at FollowedAt.
	FollowedBy int64
	FollowedAt *time.Time
	// PriorPrice and ShortHistory are the catalog.Prior of a sale's price, as it was when staged.
	PriorPrice   *catalog.Amount
	ShortHistory bool
	// IDOffset numbers the creations that need an id.
	IDOffset int
	// StrictVersion says that any later change to the product is a conflict.
	StrictVersion bool
	// Digest is a hash of the product as the row leaves it. The first release
	// needs it to undo the row.
	Digest int64
	// Old and New hold Description and Attributes only if the row changes them.
	// In a batch of a sale or a plan they are what customers get with it, and
	// OldOffer and NewOffer the fields that it sets: none, if the product
	// is not in it. A row that matched nothing has only New.SKU, as it was given.
	Old      catalog.Values `gorm:"embedded;embeddedPrefix:old_"`
	OldOffer catalog.Fields
	New      catalog.Values `gorm:"embedded;embeddedPrefix:new_"`
	NewOffer catalog.Fields
}

// TableName tells gorm where rows are kept.
func (Row) TableName() string { return "shelflife_batch_rows" }

// Outcome is what becomes of a row.
type Outcome string

// The outcomes.
const (
	Changed   Outcome = "changed"
	Created   Outcome = "created"
	Unchanged Outcome = "unchanged"
	Repeated  Outcome = "repeated" // an earlier row says the same
	Unmatched Outcome = "unmatched"
	Invalid   Outcome = "invalid"
	Conflict  Outcome = "conflict" // edited since, or the SKU or id is taken
)

// Effective returns the outcomes of the rows that an apply carries out.
func Effective() []Outcome { return []Outcome{Changed, Created} }

// Faulty returns the outcomes of the rows that have Problems.
func Faulty() []Outcome { return []Outcome{Unmatched, Invalid, Conflict} }

// PercentChange returns by how much the price moves, for display. It is not
// ok if there is nothing to compare with.
func (r Row) PercentChange() (percent float64, ok bool) {
	if r.Old.Price == 0 || r.Old.Currency != r.New.Currency {
		return 0, false
	}
	return float64(r.New.Price-r.Old.Price) / float64(r.Old.Price) * 100, true
}

// fail makes the row a faulty one, of the outcome that suits its first problem.
func (r *Row) fail(err error) {
	r.Problems, r.Guards, r.InSale = problem.All(err), 0, false
	switch first := r.Problems[0]; {
	case first.Code == codeUnmatched:
		r.Outcome = Unmatched
	case first.Kind == problem.KindConflict:
		r.Outcome = Conflict
	default:
		r.Outcome = Invalid
	}
}

// dropUnchangedTexts drops the long texts that the row does not change.
func (r *Row) dropUnchangedTexts() {
	unchanged := catalog.FieldsWith(catalog.Long) &^ r.Fields
	r.Old, r.New = r.Old.Without(unchanged), r.New.Without(unchanged)
}

// digest is stored, so it must stay the same from one release to the next. It
// ignores fields added after the first eleven.
func digest(values catalog.Values, fields catalog.Fields) int64 {
	return hashValues(values, fields&catalog.AllFields)
}

func hashValues(values catalog.Values, fields catalog.Fields) int64 {
	hash := fnv.New64a()
	for field := range fields.Each() {
		_, _ = hash.Write(append([]byte(values.Text(field)), byte(field), 0))
	}
	return int64(hash.Sum64()) //nolint:gosec // any 64 bits will do
}
