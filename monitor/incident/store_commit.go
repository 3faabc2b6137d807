package incident

import (
	"context"
	"reflect"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// incidentLock is a table of one row. Every change to incidents takes it, so
// that instances which see the same burst together open one incident.
type incidentLock struct{ ID int64 }

func (s *Store) write(ctx context.Context, change func(tx *gorm.DB) error) error {
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		lock := clause.OnConflict{Columns: []clause.Column{{Name: "id"}}, DoUpdates: clause.AssignmentColumns([]string{"id"})}
		if err := tx.Clauses(lock).Create(&incidentLock{ID: 1}).Error; err != nil {
			return err
		}
		return change(tx)
	})
}

// commit takes in a backlog and settles what is over. It only reads, if there
// is nothing of either.
func (s *Store) commit(ctx context.Context, heard backlog, from reporter) (current book, opened []Incident, err error) {
	if heard.empty() {
		current, err = loadBook(s.db.WithContext(ctx), heard)
		if err != nil || reflect.DeepEqual(current, current.with(heard, from, s.db.Now())) {
			return current, nil, err
		}
	}
	err = s.write(ctx, func(tx *gorm.DB) error {
		before, err := loadBook(tx, heard)
		if err != nil {
			return err
		}
		current = before.with(heard, from, s.db.Now())
		if err := saveIncidents(tx, before.incidents, current.incidents); err != nil {
			return err
		}
		opened = slices.Clone(current.incidents[len(before.incidents):])
		return logReceipts(tx, current, heard.receipts)
	})
	return current, opened, err
}

// loadBook also reads the closed incidents that a backlog may belong to:
// another instance may have stored the same outage already.
func loadBook(tx *gorm.DB, heard backlog) (book, error) {
	reach := map[Kind]time.Time{}
	reachBack := func(kind Kind, t time.Time) {
		if earliest, ok := reach[kind]; !ok || t.Before(earliest) {
			reach[kind] = t
		}
	}
	for _, n := range heard.notes {
		reachBack(n.kind, n.first.Add(-relapse))
	}
	for _, r := range heard.receipts {
		reachBack(r.kind, r.firstAt)
	}
	incidents := tx.Where("closed = ?", false)
	for kind, t := range reach {
		incidents = incidents.Or("kind = ? AND resolved_at >= ?", kind, t)
	}

	var b book
	if err := incidents.Order("id").Find(&b.incidents).Error; err != nil {
		return b, err
	}
	if err := tx.Order("id").Find(&b.channels).Error; err != nil {
		return b, err
	}
	err := tx.Find(&b.silences).Error
	return b, err
}

// saveIncidents writes what differs. After lists the same incidents as before,
// and then the new ones.
func saveIncidents(tx *gorm.DB, before, after []Incident) error {
	for i := range after {
		var err error
		switch {
		case i >= len(before):
			err = tx.Create(&after[i]).Error
		case !reflect.DeepEqual(before[i], after[i]):
			err = tx.Select("*").Updates(&after[i]).Error
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func logReceipts(tx *gorm.DB, current book, receipts []receipt) error {
	for _, r := range receipts {
		if incident := current.subjectOf(r); incident != nil {
			r.delivery.IncidentID = incident.ID
		}
		if err := logDelivery(tx, r.delivery); err != nil {
			return err
		}
	}
	return nil
}
