// Package sale lists timed sales and changes those already planned.
//
// A sale is planned by a batch with a start or an end, and takes its id. It is
// rows of its own with absolute values, and never touches a product's own.
package sale

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

// Sale is one timed sale.
type Sale struct {
	ID    int64
	Name  string
	Actor string
	// Period is as it was planned.
	catalog.Period
	// Products is how many rows it has, or had when it was ended.
	Products int
	// EndedAt is when the batch EndedBy removed its last rows.
	EndedAt *time.Time
	EndedBy int64
}

// Phase is where a sale is in its life.
type Phase string

// The phases.
const (
	Upcoming   Phase = "upcoming"
	Running    Phase = "running"
	Over       Phase = "over"
	EndedEarly Phase = "ended_early"
	Cancelled  Phase = "cancelled" // ended before it started
)

// PhaseAt returns the sale's phase at now.
func (s Sale) PhaseAt(now time.Time) Phase {
	switch {
	case s.EndedAt != nil && s.EndedAt.Before(s.StartsAt):
		return Cancelled
	case s.EndedAt != nil:
		return EndedEarly
	case s.OverAt(now):
		return Over
	case s.Covers(now):
		return Running
	default:
		return Upcoming
	}
}

// End returns when the sale ended or will end. It is nil for one that runs until
// it is ended, and for one that was cancelled, which never ran.
func (s Sale) End() *time.Time {
	if s.EndedAt != nil && s.EndedAt.Before(s.StartsAt) {
		return nil
	}
	return cmp.Or(s.EndedAt, s.EndsAt)
}

// Open reports whether a sale in this phase can still be changed.
func (p Phase) Open() bool { return p == Upcoming || p == Running }

// Store reads and changes sales.
type Store struct {
	db       *database.DB
	products *catalog.Store
	batches  *batch.Store
}

// NewStore returns the sales kept in db.
func NewStore(db *database.DB, batches *batch.Store) *Store {
	return &Store{db: db, products: catalog.NewStore(db), batches: batches}
}

// Get returns one sale.
func (s *Store) Get(ctx context.Context, id int64) (Sale, error) {
	var sale Sale
	err := s.db.WithContext(ctx).Take(&sale, id).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return sale, problem.NotFound("sale_not_found", "No sale has the id %s.", strconv.FormatInt(id, 10))
	}
	return sale, err
}

const isOpen = "ended_at IS NULL AND (ends_at IS NULL OR ends_at > ?)"

// Open returns the sales that are running or to come, earliest start first.
func (s *Store) Open(ctx context.Context, offset, limit int) ([]Sale, error) {
	var sales []Sale
	err := s.db.WithContext(ctx).Where(isOpen, s.db.Now()).Order("starts_at, id").Offset(offset).Limit(limit).Find(&sales).Error
	return sales, err
}

// Closed returns the other sales, latest start first.
func (s *Store) Closed(ctx context.Context, offset, limit int) ([]Sale, error) {
	var sales []Sale
	err := s.db.WithContext(ctx).Where("NOT ("+isOpen+")", s.db.Now()).Order("starts_at DESC, id DESC").Offset(offset).Limit(limit).Find(&sales).Error
	return sales, err
}

// Query picks sales. Its zero fields match everything.
type Query struct {
	// OnlyOpen picks those that are running or to come.
	OnlyOpen bool
	// Before continues a listing from the sale with this id.
	Before int64
	Limit  int
}

// List returns the sales that match, highest id first.
func (s *Store) List(ctx context.Context, query Query) ([]Sale, error) {
	tx := s.db.WithContext(ctx).Order("id DESC").Limit(query.Limit)
	if query.OnlyOpen {
		tx = tx.Where(isOpen, s.db.Now())
	}
	if query.Before != 0 {
		tx = tx.Where("id < ?", query.Before)
	}
	var sales []Sale
	err := tx.Find(&sales).Error
	return sales, err
}

// Row is one product in a sale.
type Row struct {
	// Product is as it is now, with its regular values.
	Product catalog.Product
	// Regular is what to compare the offer with: the product's regular values when
	// the sale closed or will start or, while it runs, now.
	Regular catalog.Values
	Offer   catalog.Offer
}

// Rows returns one page of a sale's rows, by product id. For a sale that was
// ended, they are those that it had then.
func (s *Store) Rows(ctx context.Context, sale Sale, offset, limit int) ([]Row, error) {
	var offers []catalog.Offer
	err := s.db.WithContext(ctx).Where("sale_id = ? AND retired_by = ?", sale.ID, sale.EndedBy).
		Order("product_id").Offset(offset).Limit(limit).Find(&offers).Error
	if err != nil {
		return nil, err
	}
	ids := make([]int64, len(offers))
	for i, offer := range offers {
		ids[i] = offer.ProductID
	}
	products, err := s.products.ByIDs(ctx, ids)
	if err != nil {
		return nil, err
	}
	at := s.db.Now()
	if phase := sale.PhaseAt(at); phase == Upcoming {
		at = sale.StartsAt
	} else if !phase.Open() {
		at = *cmp.Or(sale.EndedAt, sale.EndsAt)
	}
	regular, err := s.batches.RegularAt(ctx, products, at)
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(offers))
	for i, offer := range offers {
		rows[i] = Row{Product: products[offer.ProductID].Product, Regular: regular[offer.ProductID], Offer: offer}
	}
	return rows, nil
}

// StageChange stages corrections to a sale's rows. An item for a product that
// is not in the sale adds it, and one with LeaveSale removes it.
func (s *Store) StageChange(ctx context.Context, spec batch.Spec, id int64, items ...batch.Item) (batch.Batch, error) {
	if err := s.checkOpen(ctx, id); err != nil {
		return batch.Batch{}, err
	}
	return s.batches.StageSaleChange(ctx, spec, id, batch.ItemsOf(items...))
}

// StageEnd stages the early end of a sale, or its cancellation if it has not started.
func (s *Store) StageEnd(ctx context.Context, spec batch.Spec, id int64) (batch.Batch, error) {
	// Staging comes first, so that a repeated request finds the batch that ended it.
	draft, err := s.batches.StageSaleEnd(ctx, spec, id)
	if err != nil {
		return draft, cmp.Or(s.checkOpen(ctx, id), err)
	}
	return draft, nil
}

func (s *Store) checkOpen(ctx context.Context, id int64) error {
	sale, err := s.Get(ctx, id)
	if err == nil && !sale.PhaseAt(s.db.Now()).Open() {
		return problem.Conflict("sale_over", "Sale %s has ended, so it cannot be changed.", strconv.FormatInt(id, 10))
	}
	return err
}
