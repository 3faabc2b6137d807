// Package drift samples cached entries against the database, and reports the
// differences that no batch explains: a SQL script that went round the console,
// or a stranger's SETEX. It only reads; every difference heals by expiry.
package drift

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/loop"
)

// Cache is what the audit needs of a [detail.Cache]. None of it fills.
type Cache interface {
	Scan(ctx context.Context, cursor string, n int) (ids []int64, next string, err error)
	Inspect(ctx context.Context, ids []int64) ([]cachesvc.Entry[*detail.Product], error)
	Lifetimes() cachesvc.Lifetimes
}

// Config is what an Auditor works with.
type Config struct {
	Cache Cache
	// Load reads the database as a fill would.
	Load     func(ctx context.Context, ids []int64) (map[int64]detail.Row, error)
	Promises *publish.Publisher
	// PerSecond is how many entries are sampled each second, in one query.
	PerSecond int
	// Now reads the database's clock.
	Now     func() time.Time
	OnDrift func(Drift)
	Log     *slog.Logger
}

// Drift is entries of one sample that differ from the database.
type Drift struct {
	ProductIDs []int64
	// HealsBy is when no customer can get any of them any more, nor any entry
	// that the same cause left behind and the sample missed.
	HealsBy time.Time
}

// Auditor scans the cached entries, over and over.
type Auditor struct {
	config Config
	cursor string
	queued []int64
	// reported holds the fill time of each entry that was reported, so that an
	// entry counts once however often the walk passes it.
	reported map[int64]time.Time
	// suspects holds the ids whose keys were unusable at the last sample.
	suspects []int64

	refusalLog rate.Sometimes
}

const (
	maxRemembered = 10_000
	// keysPerScan is large, so that the walk gets past other teams' keys.
	keysPerScan   = 500
	sampleTimeout = 5 * time.Second
)

// New returns an Auditor. One instance at a time should run it.
func New(config Config) *Auditor {
	return &Auditor{config: config, reported: map[int64]time.Time{}, refusalLog: rate.Sometimes{Interval: time.Hour}}
}

// Run takes a sample every second, until ctx ends.
func (a *Auditor) Run(ctx context.Context) {
	loop.Loop{Name: "drift_audit", Every: time.Second, Timeout: sampleTimeout, Log: a.config.Log}.Run(ctx, a.sample)
}

func (a *Auditor) sample(ctx context.Context) error {
	ids, err := a.nextIDs(ctx)
	if err != nil || len(ids) == 0 {
		return err
	}
	inspected := a.config.Now()
	entries, rows, err := a.entriesAndRows(ctx, ids)
	if err != nil {
		return err
	}
	now := a.config.Now()

	if len(a.reported) > maxRemembered {
		clear(a.reported)
	}
	var drift Drift
	var longest time.Duration
	drift.ProductIDs = a.stillUnusable(ids, entries)
	for i, id := range ids {
		entry, row := entries[i], rows[id]
		if !entry.Cached || a.reported[id].Equal(entry.FilledAt) || Agree(entry, row, now) {
			continue
		}
		var explained bool
		if explained, err = a.config.Promises.Explains(ctx, id, entry.Version, row.Version, inspected); err != nil {
			break
		}
		if !explained {
			a.reported[id] = entry.FilledAt
			drift.ProductIDs, longest = append(drift.ProductIDs, id), max(longest, entry.TTL)
		}
	}
	if len(drift.ProductIDs) == 0 {
		return err
	}
	// Without the ceiling, the sample's own time is better than no report.
	ceiling, ceilingErr := a.config.Promises.LongestWait(ctx)
	drift.HealsBy = now.Add(max(ceiling, longest+a.config.Cache.Lifetimes().LocalLag))
	a.config.OnDrift(drift)
	return errors.Join(err, ceilingErr)
}

// entriesAndRows reads Redis first, so that an honest entry is never newer than its row.
func (a *Auditor) entriesAndRows(ctx context.Context, ids []int64) ([]cachesvc.Entry[*detail.Product], map[int64]detail.Row, error) {
	entries, err := a.config.Cache.Inspect(ctx, ids)
	if err != nil {
		return nil, nil, err
	}
	rows, err := a.config.Load(ctx, ids)
	return entries, rows, err
}

// Differing returns those of ids whose entries are damaged, or have the stored
// version's number but other values, as after plain SQL. It needs no Run.
func (a *Auditor) Differing(ctx context.Context, ids []int64) (differing []int64, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	entries, rows, err := a.entriesAndRows(ctx, ids)
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		entry, row := entries[i], rows[id]
		if entry.Unusable || entry.Cached && entry.Version == row.Version && !Agree(entry, row, a.config.Now()) {
			differing = append(differing, id)
		}
	}
	return differing, nil
}

// stillUnusable returns the ids whose keys hold, for the second sample in a row,
// something that no fill wrote. Once is no proof: after a failover to a host whose
// clock is a little behind, a new entry seems to have more than its whole TTL left.
func (a *Auditor) stillUnusable(ids []int64, entries []cachesvc.Entry[*detail.Product]) (proved []int64) {
	var suspects []int64
	for i, id := range ids {
		// Such a key has no fill time, so it is remembered under the zero time.
		filled, known := a.reported[id]
		switch reported := known && filled.IsZero(); {
		case !entries[i].Unusable, entries[i].OtherOrigin: // which has an incident of its own
			if reported {
				delete(a.reported, id)
			}
		case reported:
		case slices.Contains(a.suspects, id):
			a.reported[id], proved = time.Time{}, append(proved, id)
		default:
			suspects = append(suspects, id)
		}
	}
	a.suspects, a.queued = suspects, slices.Concat(suspects, a.queued)
	return proved
}

func (a *Auditor) nextIDs(ctx context.Context) ([]int64, error) {
	if len(a.queued) == 0 {
		var err error
		a.queued, a.cursor, err = a.config.Cache.Scan(ctx, a.cursor, max(keysPerScan, a.config.PerSecond))
		// As a failure, a refusal that lasts would be reported as a stalled job.
		if redis.IsPermissionError(err) || redis.HasErrorPrefix(err, "unknown command") {
			a.refusalLog.Do(func() {
				a.config.Log.Warn("the drift audit is idle, since Redis refuses SCAN; allow it, or give --drift-sample 0", "error", err)
			})
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
	}
	n := min(len(a.queued), a.config.PerSecond)
	ids := a.queued[:n]
	a.queued = a.queued[n:]
	return ids, nil
}

// Agree reports whether a cached entry gives customers, at the given time, what
// a fill from row would. A product that does not exist has the zero row.
func Agree(entry cachesvc.Entry[*detail.Product], row detail.Row, at time.Time) bool {
	if entry.Version != row.Version || entry.Found != (row.Value != nil) {
		return false
	}
	return !entry.Found || entry.Value.At(at).Agrees(row.Value.At(at))
}
