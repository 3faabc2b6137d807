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

// commit applies a backlog and resolves what is over. If there is nothing of
// either, it only reads.
func (s *Store) commit(ctx context.Context, pending backlog, from instance) (current snapshot, opened []Incident, err error) {
	if pending.empty() {
		current, err = loadSnapshot(s.db.WithContext(ctx), pending)
		if err != nil || reflect.DeepEqual(current, current.with(pending, from, s.db.Now())) {
			return current, nil, err
		}
	}
	err = s.write(ctx, func(tx *gorm.DB) error {
		before, err := loadSnapshot(tx, pending)
		if err != nil {
			return err
		}
		current = before.with(pending, from, s.db.Now())
		if err := saveIncidents(tx, before.incidents, current.incidents); err != nil {
			return err
		}
		opened = slices.Clone(current.incidents[len(before.incidents):])
		return logResults(tx, current, pending.results)
	})
	return current, opened, err
}

// loadSnapshot also reads the closed incidents that a backlog may belong to:
// another instance may have stored the same outage already.
func loadSnapshot(tx *gorm.DB, pending backlog) (snapshot, error) {
	reach := map[Kind]time.Time{}
	reachBack := func(kind Kind, t time.Time) {
		if earliest, ok := reach[kind]; !ok || t.Before(earliest) {
			reach[kind] = t
		}
	}
	for _, o := range pending.observations {
		reachBack(o.kind, o.first.Add(-flapWindow))
	}
	for _, r := range pending.results {
		reachBack(r.kind, r.firstAt)
	}
	incidents := tx.Where("closed = ?", false)
	for kind, t := range reach {
		incidents = incidents.Or("kind = ? AND resolved_at >= ?", kind, t)
	}

	var b snapshot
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

func logResults(tx *gorm.DB, current snapshot, results []sendResult) error {
	for _, r := range results {
		if incident := current.incidentOf(r); incident != nil {
			r.delivery.IncidentID = incident.ID
		}
		if err := logDelivery(tx, r.delivery); err != nil {
			return err
		}
	}
	return nil
}
