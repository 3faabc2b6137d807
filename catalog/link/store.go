package link

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/problem"
)

// Store is what Shelflife's database holds of the link. It needs no link file, so
// any instance can show the link and take people's answers.
type Store struct {
	db       *database.DB
	products *catalog.Store
	batches  *batch.Store
	changes  *changelog.Log
}

// NewStore returns the link's state in db.
func NewStore(db *database.DB, batches *batch.Store, changes *changelog.Log) *Store {
	// A replica could give a price from before the change that the log has named.
	return &Store{db: db, products: catalog.NewStore(db).FromPrimary(), batches: batches, changes: changes}
}

// state is the link's one row. Its ID is zero if there is no link.
type state struct {
	ID                      int
	Term, Definition        string
	EditedHere, WrittenBack catalog.Fields
	Every                   time.Duration
	Position                string
	PausedBy                string
	// CompareRequests counts the comparisons that people have asked for.
	CompareRequests, ComparedRows int64
	// ReadAt starts as the time at which the link was set up.
	ReadAt                              time.Time
	ComparedAt, WrittenAt               *time.Time
	ReadError, CompareError, WriteError string
}

func (state) TableName() string { return "shelflife_links" }

func theLink(tx *gorm.DB) *gorm.DB { return tx.Model(&state{}).Where("id = 1") }

func (s *Store) state(ctx context.Context) (found state, err error) {
	err = theLink(s.db.WithContext(ctx)).Find(&found).Error
	return found, err
}

// Pause stops reading and writing after the round in hand. Edits made meanwhile are written afterwards.
func (s *Store) Pause(ctx context.Context, who string) error {
	return s.db.Write(ctx, func(tx *gorm.DB) error { return pause(tx, who, i18n.Say("Paused the link")) })
}

func pause(tx *gorm.DB, who string, what i18n.Phrase) error {
	return audited(tx, theLink(tx).Where("paused_by = ''").Update("paused_by", who), who, what)
}

// Resume ends a pause.
func (s *Store) Resume(ctx context.Context, who string) error {
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		resumed := theLink(tx).Where("paused_by <> ''").Updates(map[string]any{"paused_by": "", "compare_requests": gorm.Expr("compare_requests + 1")})
		return audited(tx, resumed, who, i18n.Say("Resumed the link"))
	})
}

// audited records a statement that has changed something.
func audited(tx, result *gorm.DB, who string, what i18n.Phrase) error {
	if result.Error != nil || result.RowsAffected == 0 {
		return result.Error
	}
	return audit.Record(tx, audit.Entry{Actor: who, Area: audit.Settings, What: what})
}

// CompareNow asks for a comparison, and for new drafts in place of those that were discarded.
func (s *Store) CompareNow(ctx context.Context) error {
	open := s.db.Model(&batch.Batch{}).Select("id").Where("state IN ?", []batch.State{batch.Draft, batch.Failed, batch.AwaitingApproval, batch.Applying})
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		if err := theLink(tx).Update("compare_requests", gorm.Expr("compare_requests + 1")).Error; err != nil {
			return err
		}
		return tx.Where("kind IN ? AND batch_id <> 0 AND batch_id NOT IN (?)", heldKinds, open).Delete(&Note{}).Error
	})
}

// Selection picks outside writes: one product's or, with no ProductID, all. It
// leaves out those found after SeenAt, which the person has not been shown.
type Selection struct {
	ProductID int64
	SeenAt    time.Time
}

func (s Selection) in(tx *gorm.DB) *gorm.DB {
	tx = tx.Model(&Note{}).Where("kind = ? AND found_at <= ?", Outside, s.SeenAt.UTC())
	if s.ProductID != 0 {
		tx = tx.Where("product_id = ?", s.ProductID)
	}
	return tx
}

func errSettled() error {
	return problem.Conflict("link_row_changed", "That has been settled, or the table has changed again, since the page was shown. Nothing was changed.")
}

// KeepOurs answers outside writes with Shelflife's values, which are then written back.
func (s *Store) KeepOurs(ctx context.Context, who string, selection Selection) error {
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		answered := selection.in(tx).Updates(map[string]any{"keep_ours": true, "recheck": true})
		if answered.Error != nil || answered.RowsAffected == 0 {
			return cmp.Or(answered.Error, errSettled())
		}
		what := i18n.Say("Kept Shelflife's values over the table's. Products: %s", strconv.FormatInt(answered.RowsAffected, 10))
		return audit.Record(tx, audit.Entry{Actor: who, Area: audit.Products, What: what})
	})
}

// TakeTheirs answers outside writes with a draft that gives the products the table's values.
func (s *Store) TakeTheirs(ctx context.Context, spec batch.Spec, selection Selection) (batch.Batch, error) {
	var ids []int64
	err := selection.in(s.db.WithContext(ctx)).Order("product_id").Limit(s.batches.MaxRows()).Pluck("product_id", &ids).Error
	if err != nil || len(ids) == 0 {
		return batch.Batch{}, cmp.Or(err, errSettled())
	}
	return s.batches.Stage(ctx, spec, s.itemsOfNotes(ctx, Outside, ids))
}

// Remove ends the link. The products stay, and every field can be edited again.
// It refuses while an instance runs the link, and would set it up again.
func (s *Store) Remove(ctx context.Context, who string) error {
	if running, err := joblease.IsHeld(ctx, s.db, Job); err != nil || running {
		return cmp.Or(err, errors.New("an instance is running the link: restart every instance without --link first"))
	}
	err := s.db.Write(ctx, func(tx *gorm.DB) error {
		if err := audited(tx, theLink(tx).Delete(&state{}), who, i18n.Say("Removed the link")); err != nil {
			return err
		}
		return cmp.Or(tx.Where("1 = 1").Delete(&Note{}).Error, tx.Where("1 = 1").Delete(&record{}).Error)
	})
	if err != nil {
		return err
	}
	return cmp.Or(s.discardUnwanted(ctx), s.batches.SetLinked(ctx, batch.Linked{}))
}
