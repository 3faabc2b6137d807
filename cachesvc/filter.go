package cachesvc

import (
	"context"
	"encoding/binary"
	"hash/maphash"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bits-and-blooms/bloom/v3"

	"github.com/shelflife/shelflife/internal/loop"
)

const (
	falsePositives = 0.001
	scanTimeout    = time.Minute
	minInterval    = 10 * time.Millisecond
)

// filter refuses ids that cannot exist. It is a cached "not found" for all of
// them at once, and obeys the same lifetimes: when it is out of date, it lets
// everything through.
type filter[K ID] struct {
	index     Index[K]
	lifetimes func() Lifetimes
	timeout   time.Duration
	seed      maphash.Seed
	log       *slog.Logger

	current atomic.Pointer[idSet] // nil until the first scan ends
	writing sync.Mutex
}

// An idSet never changes once it is published, so readers need no lock.
type idSet struct {
	bits    *bloom.BloomFilter
	room    int       // ids that still fit; past it, only false positives rise
	created int64     // it holds every id up to this value of the counter
	scanned time.Time // before the last full scan began
	until   time.Time // it answers the calls that begin before this
}

func newFilter[K ID](index Index[K], lifetimes func() Lifetimes, options Options) *filter[K] {
	return &filter[K]{
		index:     index,
		lifetimes: lifetimes,
		timeout:   options.Limits.QueryTimeout,
		seed:      maphash.MakeSeed(),
		log:       options.Logger,
	}
}

func (f *filter[K]) refuses(id K, began time.Time) bool {
	set := f.trusted(began)
	if set == nil {
		return false
	}
	digest := f.digest(id)
	return !set.bits.Test(digest[:])
}

// trusted returns the set if it may answer a call that began at began.
func (f *filter[K]) trusted(began time.Time) *idSet {
	if set := f.current.Load(); set != nil && began.Before(set.until) {
		return set
	}
	return nil
}

// FilterScanned is when the filter began its last full scan, or zero if it has
// none. It may refuse a row that was inserted since without the Index's counter,
// until the shortest TTL has passed from then.
func (c *Cache[K, V]) FilterScanned() time.Time {
	if set := c.filter.current.Load(); set != nil {
		return set.scanned
	}
	return time.Time{}
}

// created is a value that the counter is known to have reached.
func (f *filter[K]) created() int64 {
	if set := f.current.Load(); set != nil {
		return set.created
	}
	return 0
}

func (f *filter[K]) digest(id K) (digest [8]byte) {
	binary.LittleEndian.PutUint64(digest[:], maphash.Comparable(f.seed, id))
	return digest
}

// checkLoop adds new ids to the set. It does not wait for a scan.
func (f *filter[K]) checkLoop(ctx context.Context) {
	checks := loop.Loop{Name: "filter_check", Every: minInterval, Timeout: time.Second + f.timeout, Log: f.log}
	checks.Run(ctx, func(ctx context.Context) error {
		if err := loop.Sleep(ctx, f.lifetimes().checkEvery()); err != nil {
			return err
		}
		f.writing.Lock()
		defer f.writing.Unlock()
		if set := f.current.Load(); set != nil {
			return f.publish(ctx, *set)
		}
		return nil
	})
}

// scanLoop builds a new set when the present one is full, or half as old as it may be.
func (f *filter[K]) scanLoop(ctx context.Context) {
	var rest time.Duration
	scans := loop.Loop{Name: "filter_scan", Every: minInterval, Timeout: 2 * scanTimeout, Log: f.log}
	scans.Run(ctx, func(ctx context.Context) error {
		if err := loop.Sleep(ctx, rest); err != nil {
			return err
		}
		began := time.Now()
		// However short the TTL, scans take at most half of one connection.
		defer func() { rest = max(f.lifetimes().checkEvery(), time.Since(began)) }()
		if set, l := f.current.Load(), f.lifetimes(); set != nil && set.room >= 0 && began.Sub(set.scanned) < (l.TTL-l.Jitter)/2 {
			return nil
		}
		return f.scan(ctx)
	})
}

func (f *filter[K]) scan(ctx context.Context) (err error) {
	defer recoverAs(&err)
	ctx, cancel := context.WithTimeout(ctx, scanTimeout)
	defer cancel()
	began := time.Now()
	created, err := f.index.Created(ctx)
	if err != nil {
		return err
	}
	var digests [][8]byte
	if err := f.index.All(ctx, func(id K) { digests = append(digests, f.digest(id)) }); err != nil {
		return err
	}
	room := len(digests)/2 + 1024
	bits := bloom.NewWithEstimates(uint(len(digests)+room), falsePositives)
	for _, digest := range digests {
		bits.Add(digest[:])
	}

	f.writing.Lock()
	defer f.writing.Unlock()
	return f.publish(ctx, idSet{bits: bits, room: room, created: created, scanned: began})
}

// publish brings a set up to the counter and makes it the current one.
func (f *filter[K]) publish(ctx context.Context, set idSet) (err error) {
	defer recoverAs(&err)
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	// The counter covers the rows whose creation raised it, and the scan any others.
	l, now := f.lifetimes(), time.Now()
	set.until = now.Add(min(l.LocalLag, l.TTL-l.Jitter-now.Sub(set.scanned)))
	created, err := f.index.Created(ctx)
	if err != nil {
		return err
	}
	if created < set.created { // the database was restored from a backup
		f.current.Store(nil)
		return nil
	}
	if created > set.created {
		set.bits = set.bits.Copy()
		err := f.index.Since(ctx, set.created, func(id K) {
			digest := f.digest(id)
			set.bits.Add(digest[:])
			set.room--
		})
		if err != nil {
			return err
		}
		set.created = created
	}
	f.current.Store(&set)
	return nil
}
