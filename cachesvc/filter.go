package cachesvc

import (
	"cmp"
	"context"
	"encoding/binary"
	"hash/maphash"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bits-and-blooms/bloom/v3"
	"golang.org/x/time/rate"
)

const (
	falsePositives = 0.001
	scanTimeout    = time.Minute
)

// filter refuses ids that cannot exist. It is a cached "not found" for all of
// them at once, and obeys the same lifetimes: when it cannot vouch for itself,
// it lets everything through.
type filter[K ID] struct {
	index     Index[K]
	lifetimes func() Lifetimes
	timeout   time.Duration
	seed      maphash.Seed
	log       *slog.Logger
	errorLog  rate.Sometimes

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
		errorLog:  rate.Sometimes{Interval: time.Minute},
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

// keepChecking adds new ids to the set. It does not wait for a scan.
func (f *filter[K]) keepChecking(ctx context.Context) {
	for sleep(ctx, f.interval()) {
		f.writing.Lock()
		if set := f.current.Load(); set != nil {
			f.report(ctx, f.publish(ctx, *set))
		}
		f.writing.Unlock()
	}
}

// keepScanning builds a new set when the present one is full or half spent.
func (f *filter[K]) keepScanning(ctx context.Context) {
	for rest := time.Duration(0); sleep(ctx, rest); {
		began := time.Now()
		set, l := f.current.Load(), f.lifetimes()
		if set == nil || set.room < 0 || began.Sub(set.scanned) >= (l.TTL-l.Jitter)/2 {
			f.report(ctx, f.scan(ctx))
		}
		// However short the TTL, scans take at most half of one connection.
		rest = max(f.interval(), time.Since(began))
	}
}

// interval lets one check in a local lag be lost or late.
func (f *filter[K]) interval() time.Duration {
	lag := cmp.Or(f.lifetimes().LocalLag, time.Second)
	return max(min(lag, time.Second)/3, 10*time.Millisecond)
}

func (f *filter[K]) scan(ctx context.Context) error {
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
func (f *filter[K]) publish(ctx context.Context, set idSet) error {
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	// The counter vouches for rows created by the rules, and the scan for any others.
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

func (f *filter[K]) report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		f.errorLog.Do(func() { f.log.Warn("the Bloom filter cannot be updated, and will let every id through", "error", err) })
	}
}

// sleep waits for d, and reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
