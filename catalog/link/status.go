package link

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/problem"
)

// lateAfter is how long a read or a write may be overdue before the link is behind.
const lateAfter = time.Minute

// Status is how the link is doing. It is zero if there is none.
type Status struct {
	Linked bool
	At     time.Time
	// Owned is the table's, and WrittenBack the part of EditedHere that the UPDATE has.
	Owned                   batch.Linked
	EditedHere, WrittenBack catalog.Fields
	Every                   time.Duration
	PausedBy                string
	// Failure is the latest error of the shop's database, while it lasts.
	Failure               string
	ReadAt                time.Time
	ComparedAt, WrittenAt *time.Time
	ComparedRows          int64
	// Backlog is how many products wait to be written back, the oldest since BacklogSince.
	Backlog      int64
	BacklogSince time.Time
	Notes        map[Kind]int
	Drafts       []Draft
}

// Draft is a batch that the link has made for a person to apply or discard.
type Draft struct {
	BatchID int64
	Kind    Kind
	Size    int
}

// Status reads how the link is doing.
func (s *Store) Status(ctx context.Context) (Status, error) {
	stored, err := s.state(ctx)
	if err != nil || stored.ID == 0 {
		return Status{}, err
	}
	status := Status{
		Linked: true, At: s.db.Now(), EditedHere: stored.EditedHere, WrittenBack: stored.WrittenBack, Every: stored.Every,
		PausedBy: stored.PausedBy, Failure: cmp.Or(stored.WriteError, stored.ReadError, stored.CompareError),
		ReadAt: stored.ReadAt, ComparedAt: stored.ComparedAt, WrittenAt: stored.WrittenAt, ComparedRows: stored.ComparedRows,
	}
	if status.Owned, err = s.batches.Linked(ctx); err != nil {
		return Status{}, err
	}
	if err := s.countNotes(ctx, &status); err != nil || status.WrittenBack == 0 {
		return status, err
	}
	return status, s.countBacklog(ctx, &status, stored.Position)
}

func (s *Store) countNotes(ctx context.Context, status *Status) error {
	var groups []Draft
	var waiting []int64
	err := cmp.Or(
		s.db.WithContext(ctx).Model(&Note{}).Select("kind, batch_id, COUNT(*) AS size").Group("kind, batch_id").Order("kind, batch_id").Scan(&groups).Error,
		s.waitingDrafts(ctx).Pluck("id", &waiting).Error)
	status.Notes = map[Kind]int{}
	for _, group := range groups {
		if status.Notes[group.Kind] += group.Size; slices.Contains(waiting, group.BatchID) {
			status.Drafts = append(status.Drafts, group)
		}
	}
	return err
}

// countBacklog adds what the link has yet to read of the change log to its queue.
func (s *Store) countBacklog(ctx context.Context, status *Status, position string) error {
	cursor, err := changelog.ParseCursor(position)
	if err != nil {
		return err
	}
	unread, err := s.changes.Backlog(ctx, cursor)
	if err != nil {
		return err
	}
	var oldest []time.Time
	queue := s.db.WithContext(ctx).Model(&record{}).Where("queued_at IS NOT NULL").Session(&gorm.Session{})
	err = cmp.Or(queue.Count(&status.Backlog).Error, queue.Order("queued_at").Limit(1).Pluck("queued_at", &oldest).Error)
	if status.Backlog += unread.Products; unread.Products > 0 {
		oldest = append(oldest, unread.Since)
	}
	if len(oldest) > 0 {
		status.BacklogSince = slices.MinFunc(oldest, time.Time.Compare)
	}
	return err
}

// Failing returns the error of the shop's database, unless the link is paused.
func (s Status) Failing() error {
	if !s.isFailing() {
		return nil
	}
	return errors.New(s.Failure)
}

func (s Status) isFailing() bool { return s.Failure != "" && s.PausedBy == "" }

// Behind returns an error if a read or a write is overdue, and Failing does not say why.
func (s Status) Behind() error {
	switch {
	case !s.Linked || s.isFailing():
	case s.Backlog > 0 && s.At.Sub(s.BacklogSince) > lateAfter:
		return problem.Unavailable("link_behind", "Some products have waited over a minute to be written back.")
	case s.PausedBy == "" && s.At.Sub(s.ReadAt) > s.Every+lateAfter:
		return problem.Unavailable("link_behind", "No instance is reading the shop's table.")
	}
	return nil
}

// Waiting returns an error while an outside write or a draft needs a person.
func (s Status) Waiting() error {
	switch {
	case s.Notes[Outside] > 0:
		return problem.Conflict("link_waiting", "Someone else has changed values in the table that are edited here.")
	case len(s.Drafts) > 0:
		return problem.Conflict("link_waiting", "Changes from the table wait in a draft.")
	}
	return nil
}

// Notes returns one page of the notes of some kinds, by id, and the products that they are about.
func (s *Store) Notes(ctx context.Context, kinds []Kind, offset, limit int) ([]Note, map[int64]catalog.Listing, error) {
	var found []Note
	if err := s.db.WithContext(ctx).Where("kind IN ?", kinds).Order("product_id, kind").Offset(offset).Limit(limit).Find(&found).Error; err != nil {
		return nil, nil, err
	}
	ids := make([]int64, len(found))
	for i, n := range found {
		ids[i] = n.ProductID
	}
	products, err := s.products.ByIDs(ctx, ids)
	return found, products, err
}
