package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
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
	if s.Failure == "" || s.PausedBy != "" {
		return nil
	}
	return errors.New(s.Failure)
}

// Behind returns an error if a read or a write is overdue, and Failing does not say why.
func (s Status) Behind() error {
	switch {
	case !s.Linked || s.Failing() != nil:
	case s.Backlog > 0 && s.At.Sub(s.BacklogSince) > lateAfter:
		return fmt.Errorf("products that wait to be written back: %d, of which the table has refused %d", s.Backlog, s.Notes[Unwritten])
	case s.PausedBy == "" && s.At.Sub(s.ReadAt) > s.Every+lateAfter:
		return errors.New("no instance is reading the shop's table")
	}
	return nil
}

// Waiting returns an error while an outside write or a draft needs a person.
func (s Status) Waiting() error {
	if s.Notes[Outside]+len(s.Drafts) == 0 {
		return nil
	}
	return fmt.Errorf("products changed in the table by someone else: %d; drafts: %d", s.Notes[Outside], len(s.Drafts))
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

// Progress is how much of an applied batch the shop's table has.
type Progress struct {
	// Total counts the rows that change a field which is written back. Of those,
	// the table has Refused some, and has no row for the Unlinked.
	Total, Written, Refused, Unlinked int
}

// Done reports whether nothing more is on its way.
func (p Progress) Done() bool { return p.Written+p.Unlinked == p.Total }

// WrittenBack returns the progress of a batch. Its Total is zero if there is nothing to write.
func (s *Store) WrittenBack(ctx context.Context, b batch.Batch) (progress Progress, err error) {
	stored, err := s.state(ctx)
	if err != nil || !b.State.Committed() || !b.Fields.Has(stored.WrittenBack) {
		return progress, err
	}
	// A sale's start and end raise no version, so the queue must be clear too.
	const linked = "l.presence IN ('present', 'missing')"
	const written = linked + " AND l.version >= r.version AND (? OR l.due_at IS NULL)"
	err = s.db.WithContext(ctx).Raw(`SELECT COUNT(*) AS total,
			COUNT(CASE WHEN `+written+` THEN 1 END) AS written,
			COUNT(CASE WHEN l.attempts > 0 AND NOT (`+written+`) THEN 1 END) AS refused,
			COUNT(*) - COUNT(CASE WHEN `+linked+` THEN 1 END) AS unlinked
		FROM shelflife_batch_rows r LEFT JOIN shelflife_link_records l ON l.product_id = r.product_id
		WHERE r.batch_id = ? AND r.outcome = ? AND r.fields & ? <> 0`,
		b.Kind == batch.Edit, b.Kind == batch.Edit, b.ID, batch.Changed, int64(stored.WrittenBack)).Scan(&progress).Error
	return progress, err
}
