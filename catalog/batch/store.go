package batch

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"sync"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
)

// Store stages, applies and reads batches.
type Store struct {
	db        *database.DB
	products  *catalog.Store
	settings  func() settings.Settings
	log       *slog.Logger
	onApplied func(ctx context.Context, batchID int64)

	// An apply belongs to the store, not to the request that asked for it.
	applies    sync.WaitGroup
	background context.Context //nolint:containedctx // ends with Close
	abandon    context.CancelFunc
}

// NewStore returns the batches kept in db. It calls current for the guard
// percentage and the publish-now policy each time that it needs them.
func NewStore(db *database.DB, current func() settings.Settings, log *slog.Logger) *Store {
	s := &Store{db: db, products: catalog.NewStore(db).AsStored(), settings: current, log: log, onApplied: func(context.Context, int64) {}}
	s.background, s.abandon = context.WithCancel(context.Background())
	return s
}

// OnApplied sets what to call after a batch commits and before Apply returns.
// Set it before the first Apply. A crash can come between commit and call.
func (s *Store) OnApplied(callback func(ctx context.Context, batchID int64)) {
	s.onApplied = callback
}

// Close lets applies in progress finish until ctx ends, then rolls them back.
func (s *Store) Close(ctx context.Context) {
	defer s.abandon()
	defer context.AfterFunc(ctx, s.abandon)()
	s.applies.Wait()
}

// MaxRows returns how many rows a batch may have. SQLite has one writer, whom
// everyone else waits for, so its limit is lower.
func (s *Store) MaxRows() int {
	if s.db.IsSQLite() {
		return 20_000
	}
	return 200_000
}

// CheckSize refuses a number of rows over MaxRows. Staging does so too, but
// only when it gets that far.
func (s *Store) CheckSize(rows int) error {
	if rows > s.MaxRows() {
		return problem.TooLarge("too_many_rows", "A batch may have at most %s rows. Split this one; nothing was changed.", strconv.Itoa(s.MaxRows()))
	}
	return nil
}

// Get returns one batch.
func (s *Store) Get(ctx context.Context, id int64) (Batch, error) {
	var b Batch
	err := s.db.WithContext(ctx).Take(&b, id).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return b, problem.NotFound("batch_not_found", "No batch has the id %s.", strconv.FormatInt(id, 10))
	}
	if err != nil {
		return b, err
	}
	found := []Batch{b}
	err = s.setStandings(ctx, found)
	return found[0], err
}

// Query picks batches. Its zero fields match everything.
type Query struct {
	// States, if empty, means all but Staging and Discarded.
	States []State
	SaleID int64
	Actor  string
	Source Source
	// Before continues a listing from the batch with this id.
	Before int64
	Limit  int
}

// List returns the batches that match, newest first.
func (s *Store) List(ctx context.Context, query Query) ([]Batch, error) {
	tx := s.db.WithContext(ctx).Order("id DESC").Limit(query.Limit)
	if len(query.States) > 0 {
		tx = tx.Where("state IN ?", query.States)
	} else {
		tx = tx.Where("state NOT IN ?", []State{Staging, Discarded})
	}
	if query.SaleID != 0 {
		tx = tx.Where("sale_id = ?", query.SaleID)
	}
	if query.Actor != "" {
		tx = tx.Where("actor = ?", query.Actor)
	}
	if query.Source != "" {
		tx = tx.Where("source = ?", query.Source)
	}
	if query.Before != 0 {
		tx = tx.Where("id < ?", query.Before)
	}
	var batches []Batch
	if err := tx.Find(&batches).Error; err != nil {
		return nil, err
	}
	return batches, s.setStandings(ctx, batches)
}

// InState returns the ids above afterID of the batches in one state, oldest first.
func (s *Store) InState(ctx context.Context, state State, afterID int64, limit int) ([]int64, error) {
	var ids []int64
	err := s.db.WithContext(ctx).Model(&Batch{}).Where("state = ? AND id > ?", state, afterID).
		Order("id").Limit(limit).Pluck("id", &ids).Error
	return ids, err
}

// MarkVisible records that customers now get all of an applied batch.
func (s *Store) MarkVisible(ctx context.Context, id int64) error {
	return inState(s.db.WithContext(ctx), id, Applied).Update("state", Visible).Error
}

// MarkApplied takes MarkVisible back, for when older values may have returned.
func (s *Store) MarkApplied(ctx context.Context, id int64) error {
	return inState(s.db.WithContext(ctx), id, Visible).Update("state", Applied).Error
}

// inState narrows an update to a batch that is still as the caller last saw it.
func inState(tx *gorm.DB, id int64, states ...State) *gorm.DB {
	return tx.Model(&Batch{}).Where("id = ? AND state IN ?", id, states)
}
