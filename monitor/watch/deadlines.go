package watch

import (
	"context"
	"hash/maphash"
	"maps"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// maxDeadlines caps a primary's deadlines at about 40 MB.
	maxDeadlines = 1_000_000
	// maxUnmeasured is how many keys a probe asks the TTL of.
	maxUnmeasured = 20_000
	scanStep      = 2000
	sweepInterval = time.Minute
	// missingTTL is what go-redis gives as the PTTL of a key that does not exist.
	missingTTL time.Duration = -2
)

// deadlines remembers, for each key, a time before which it cannot expire by
// itself. Every estimate errs early, so that natural expiry never looks early.
type deadlines struct {
	seed  maphash.Seed
	epoch time.Time
	due   map[uint64]time.Duration // by hash of the key, since epoch
	swept time.Time

	unmeasured map[string]struct{}
	// measured waits for the end of the probe. A TTL may belong to a later write
	// than the events handled so far, whose "expired" would then look early.
	measured map[string]time.Time

	// The keys from before the subscription are scanned for once, a prefix at a time.
	cursor  uint64
	scanned int // how many prefixes are done
}

func newDeadlines() *deadlines {
	return &deadlines{
		seed: maphash.MakeSeed(), epoch: time.Now(), swept: time.Now(), due: map[uint64]time.Duration{},
		unmeasured: map[string]struct{}{}, measured: map[string]time.Time{},
	}
}

// written records a write of the key, which cannot expire before earliest.
func (d *deadlines) written(key string, earliest time.Time) {
	d.remove(key)
	d.extend(key, earliest)
	if len(d.unmeasured) < maxUnmeasured {
		d.unmeasured[key] = struct{}{}
	}
}

func (d *deadlines) extend(key string, deadline time.Time) {
	hash := maphash.String(d.seed, key)
	if due := deadline.Sub(d.epoch); due > d.due[hash] && len(d.due) < maxDeadlines {
		d.due[hash] = due
	}
}

// remove forgets the key, and returns its deadline, or zero if none is known.
func (d *deadlines) remove(key string) time.Time {
	hash := maphash.String(d.seed, key)
	due, known := d.due[hash]
	delete(d.due, hash)
	delete(d.unmeasured, key)
	delete(d.measured, key)
	if !known {
		return time.Time{}
	}
	return d.epoch.Add(due)
}

// confirm adopts the measurements that no event has overtaken.
func (d *deadlines) confirm() {
	for key, deadline := range d.measured {
		d.extend(key, deadline)
	}
	clear(d.measured)

	// Redis may take very long to announce the expiry of a key that nobody reads.
	if time.Since(d.swept) > sweepInterval {
		d.swept = time.Now()
		now := time.Since(d.epoch)
		maps.DeleteFunc(d.due, func(_ uint64, due time.Duration) bool { return due < now })
	}
}

// measureTTLs asks for the TTL of the keys written since the last probe. That
// also makes Redis announce any of them that has already expired.
func (s *session) measureTTLs(ctx context.Context) error {
	d := s.deadlines
	if d.scanned < len(s.prefixes) && len(d.unmeasured) < maxUnmeasured {
		if err := s.optionally("SCAN", func() error { return s.scan(ctx) }); err != nil {
			return err
		}
	}
	defer clear(d.unmeasured)
	return s.optionally("PTTL", func() error {
		pipe, asked := s.client.Pipeline(), time.Now()
		ttls := make(map[string]*redis.DurationCmd, len(d.unmeasured))
		for key := range d.unmeasured {
			ttls[key] = pipe.PTTL(ctx, key)
		}
		_, err := pipe.Exec(ctx)
		for key, ttl := range ttls {
			// The margin is for a server whose clock is being corrected.
			d.measured[key] = asked.Add(ttl.Val() - ttl.Val()/100 - time.Second)
		}
		if _, moving := redirection(err); moving {
			return nil
		}
		return err
	})
}

func (s *session) scan(ctx context.Context) error {
	d := s.deadlines
	keys, cursor, err := s.client.Scan(ctx, d.cursor, Pattern(s.prefixes[d.scanned]), scanStep).Result()
	if err != nil {
		return err
	}
	if d.cursor = cursor; cursor == 0 {
		d.scanned++
	}
	for _, key := range keys {
		if !strings.HasPrefix(key, CanaryPrefix) {
			d.unmeasured[key] = struct{}{}
		}
	}
	return nil
}
