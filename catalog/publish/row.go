package publish

import (
	"time"

	"github.com/shelflife/shelflife/cachesvc"
)

// An instant is a time in Unix microseconds, so that both databases can do
// arithmetic on it. Zero means never.
type instant int64

func instantOf(t time.Time) instant { return instant(t.UnixMicro()) }

func (i instant) time() time.Time {
	if i == 0 {
		return time.Time{}
	}
	return time.UnixMicro(int64(i)).UTC()
}

func (i instant) add(d time.Duration) instant { return i + instant(d.Microseconds()) }

type rowState int

const (
	// blocked: Redis holds an older entry, or a fill may be about to store one.
	blocked rowState = iota
	// cleared: only local copies can still be older.
	cleared
	// confirmed: the time has come, and a look found nothing older.
	confirmed
)

// noVersion stands for no entry, since a cached "no such product" has version 0.
const noVersion = -1

const (
	// leasePause is how soon a held lease is looked at again. Most fills free
	// theirs long before it runs out.
	leasePause = 50 * time.Millisecond
	// clockGrace delays a confirmation by more than instances differ in their
	// reading of the database's clock, so that none takes an entry's last
	// moments for lateness.
	clockGrace = 50 * time.Millisecond
)

// promiseRow is the promise for one product of a batch. It is stored by the
// first look; until then the batch's ceiling stands for it.
type promiseRow struct {
	BatchID   int64 `gorm:"primaryKey;autoIncrement:false"`
	ProductID int64 `gorm:"primaryKey;autoIncrement:false"`
	Version   int64

	State     rowState
	VisibleBy instant
	LookAt    instant
	// Missed is the time that was promised and not kept. VisibleBy is then when
	// the older entry will be gone after all.
	Missed instant

	// OldVersion is the newest older version that a look found in Redis, and
	// SawNew says that one found this very version.
	OldVersion int64
	SawNew     bool
	Refreshed  bool
}

// A look is what applies to all the sightings of one call.
type look struct {
	asked, answered instant
	// lag is how long after an entry is gone its value may still be served.
	lag time.Duration
	// trusted is false when Redis may not be showing all that customers can get.
	trusted bool
}

func (r *promiseRow) isOlder(s cachesvc.Sighting) bool { return s.Cached && s.Version < r.Version }

// update moves the row on by what a look found.
func (r *promiseRow) update(s cachesvc.Sighting, l look) {
	if s.Err != nil {
		r.LookAt = l.answered.add(retryPause)
		return
	}
	older := r.isOlder(s)
	goneBy := l.answered.add(l.lag)
	if older {
		goneBy = goneBy.add(s.TTL)
		r.OldVersion = max(r.OldVersion, s.Version)
	}
	r.SawNew = r.SawNew || s.Cached && s.Version == r.Version

	switch due := l.asked >= r.VisibleBy.add(clockGrace); {
	case due && !older:
		r.State = confirmed
	case due:
		if r.Missed == 0 {
			r.Missed = r.VisibleBy
		}
		r.State, r.VisibleBy = blocked, goneBy
	case s.Lease > 0:
		// The holder may have read the old row, and would store it for a whole TTL.
		r.State, r.LookAt = blocked, l.answered.add(min(s.Lease, leasePause))
		return
	default:
		r.State = cleared
		if older {
			r.State = blocked
		}
		if l.trusted {
			r.VisibleBy = min(r.VisibleBy, goneBy)
		}
	}
	r.LookAt = r.VisibleBy.add(clockGrace)
}

// rowCounts counts rows by what has happened to them.
type rowCounts struct {
	// Looked rows are stored. Of those, Cached had an older entry in Redis.
	Looked, Cached, Refreshed, Late, Confirmed int
}

// add counts rows in, or with a sign of -1, out.
func (t *rowCounts) add(rows []promiseRow, sign int) {
	count := func(n *int, holds bool) {
		if holds {
			*n += sign
		}
	}
	for _, r := range rows {
		t.Looked += sign
		count(&t.Cached, r.OldVersion != noVersion)
		count(&t.Refreshed, r.Refreshed)
		count(&t.Late, r.Missed != 0)
		count(&t.Confirmed, r.State == confirmed)
	}
}
