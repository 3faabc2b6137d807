package joblease

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

type jobLease struct {
	Name      string `gorm:"primaryKey"`
	Holder    string
	ExpiresAt time.Time
	// StalledAt outlasts its holder, and is cleared by the first whose job works.
	StalledAt *time.Time
}

// acquire takes the lease if it is free. If an instance of the first release has
// it, acquire reserves the next term, and the caller must wait until vacatedAt.
func (l *Leases) acquire(ctx context.Context, name string) (held bool, vacatedAt time.Time, err error) {
	db, now := l.db.WithContext(ctx), l.db.Now()
	// Reading first keeps the instances that are waiting their turn from writing.
	var lease jobLease
	result := db.Where("name = ?", name).Find(&lease)
	switch {
	case result.Error != nil:
	case result.RowsAffected == 0:
		result = db.Clauses(clause.OnConflict{DoNothing: true}).Create(&jobLease{Name: name, ExpiresAt: now})
	case lease.Holder == l.holder || !lease.ExpiresAt.After(now):
	case strings.HasPrefix(lease.Holder, holderPrefix):
		return false, time.Time{}, nil
	default:
		// A write whose answer is lost may have been made, so the caller waits in any case.
		return false, lease.ExpiresAt, db.Model(&jobLease{}).
			Where("name = ? AND holder = ? AND expires_at <= ?", name, lease.Holder, lease.ExpiresAt).
			Updates(jobLease{Holder: l.holder, ExpiresAt: lease.ExpiresAt.Add(l.Term)}).Error
	}
	if result.Error == nil {
		result = db.Model(&jobLease{}).
			Where("name = ? AND (holder = ? OR expires_at <= ?)", name, l.holder, now).
			Updates(jobLease{Holder: l.holder, ExpiresAt: now.Add(l.Term)})
	}
	return result.Error == nil && result.RowsAffected == 1, time.Time{}, result.Error
}

func (l *Leases) renew(ctx context.Context, name string, working bool) (held bool, err error) {
	columns := map[string]any{"expires_at": l.db.Now().Add(l.Term)}
	if working {
		columns["stalled_at"] = nil
	}
	result := l.own(ctx, name).Updates(columns)
	return result.Error == nil && result.RowsAffected == 1, result.Error
}

// release spares the next holder the wait.
func (l *Leases) release(ctx context.Context, name string) error {
	return l.own(ctx, name).Update("expires_at", l.db.Now().Add(-l.Term)).Error
}

func (l *Leases) markStalled(ctx context.Context, name string) error {
	return l.own(ctx, name).Where("stalled_at IS NULL").Update("stalled_at", l.db.Now()).Error
}

func (l *Leases) own(ctx context.Context, name string) *gorm.DB {
	return l.db.WithContext(ctx).Model(&jobLease{}).Where("name = ? AND holder = ?", name, l.holder)
}

// A Stall is a job that lost its lease for making no progress, and has made
// none on any instance since.
type Stall struct {
	Job   string
	Since time.Time
}

// Stalled returns the stalls of the jobs that this instance competes for.
func (l *Leases) Stalled(ctx context.Context) ([]Stall, error) {
	var leases []jobLease
	err := l.db.WithContext(ctx).Where("stalled_at IS NOT NULL").Order("name").Find(&leases).Error
	var stalls []Stall
	for _, lease := range leases {
		if _, competes := l.jobs.Load(lease.Name); competes {
			stalls = append(stalls, Stall{Job: lease.Name, Since: *lease.StalledAt})
		}
	}
	return stalls, err
}
