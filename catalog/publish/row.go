package publish

import (
	"time"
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
	// copyPause is how soon a copy's entry is looked at again. Any read replaces it.
	copyPause = 5 * time.Second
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

// update moves the row on by what a look found.
func (r *promiseRow) update(f finding, l look) {
	if f.Err != nil {
		r.LookAt = l.answered.add(retryPause)
		return
	}
	// By the row's time, every entry that was there before the batch has expired.
	due := l.asked >= r.VisibleBy.add(clockGrace)
	older := f.verdict == outdated || f.verdict != upToDate && !due
	goneBy := l.answered.add(l.lag)
	if older {
		goneBy = goneBy.add(f.TTL)
		r.OldVersion = max(r.OldVersion, f.Version)
	}
	r.SawNew = r.SawNew || f.Cached && f.Version == r.Version && f.verdict != outdated

	switch {
	case due && f.verdict == fromCopy:
		// It is not late, since this instance would not serve it; an older release would.
		r.State, r.LookAt = blocked, l.answered.add(min(f.TTL, copyPause))
		return
	case due && !older:
		r.State = confirmed
	case due:
		if r.Missed == 0 {
			r.Missed = r.VisibleBy
		}
		r.State, r.VisibleBy = blocked, goneBy
	case f.Lease > 0:
		// The holder may have read the old row, and would store it for a whole TTL.
		r.State, r.LookAt = blocked, l.answered.add(min(f.Lease, leasePause))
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

// add counts a row in, or with a sign of -1, out.
func (t *rowCounts) add(r promiseRow, sign int) {
	count := func(n *int, holds bool) {
		if holds {
			*n += sign
		}
	}
	t.Looked += sign
	count(&t.Cached, r.OldVersion != noVersion)
	count(&t.Refreshed, r.Refreshed)
	count(&t.Late, r.Missed != 0)
	count(&t.Confirmed, r.State == confirmed)
}
