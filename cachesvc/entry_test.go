package cachesvc_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
)

func TestAnUnusableEntryIsAMissAndIsOverwritten(t *testing.T) {
	s := newShop(t, 2)
	s.set(2, "another row")
	a, key := s.start(), "item:1:v1"
	a.get(2)

	for name, commands := range map[string][][]any{
		"garbage":           {{"SETEX", key, 60, "garbage"}},
		"a line of garbage": {{"SETEX", key, 60, "garbage with a\nbreak"}},
		"empty":             {{"SETEX", key, 60, ""}},
		"another type":      {{"DEL", key}, {"HSET", key, "a", "b"}, {"EXPIRE", key, 60}},
		"appended to":       {{"APPEND", key, " "}},
		"patched":           {{"SETRANGE", key, 24, "9"}},
		"another key's":     {{"COPY", "item:2:v1", key, "REPLACE"}},
		"no TTL":            {{"PERSIST", key}},
		"an impossible TTL": {{"EXPIRE", key, 86400}},
	} {
		a.get(1)
		for _, command := range commands {
			s.must(s.redis.Do(t.Context(), command...).Err())
		}
		entries, err := a.Inspect(t.Context(), []int64{1})
		s.must(err)
		before := a.saw(cachesvc.EventUnusable)
		miss, hit := a.get(1), a.get(1)
		if !entries[0].Unusable || entries[0].Cached || a.saw(cachesvc.EventUnusable) != before+1 ||
			miss.Value != "old" || miss.Tier != cachesvc.TierDatabase || hit.Tier != cachesvc.TierRedis {
			t.Errorf("%s: saw %+v, then got %+v and %+v", name, entries[0], miss, hit)
		}
	}
}

type pickyCodec struct{}

func (pickyCodec) Encode(value string) ([]byte, error) { return []byte("picky " + value), nil }

func (pickyCodec) Decode(data []byte) (string, error) {
	if len(data) < 6 || string(data[:6]) != "picky " {
		return "", errors.New("not picky")
	}
	return string(data[6:]), nil
}

func TestAValueThatCannotBeDecodedIsAMiss(t *testing.T) {
	s := newShop(t, 1)
	s.start().get(1)
	b := s.start(func(c *setup) { c.source.Codec = pickyCodec{} })
	b.want(1, "old", cachesvc.TierDatabase)
	b.want(1, "old", cachesvc.TierRedis)
}

func TestANewFormatLeavesOldEntriesUnread(t *testing.T) {
	s := newShop(t, 1)
	a, b := s.start(), s.start(func(c *setup) { c.source.Format = "v2" })
	a.get(1)
	b.want(1, "old", cachesvc.TierDatabase)
	a.want(1, "old", cachesvc.TierRedis)
}

func TestOwnersWhoShareAPrefixNeverMixTheirRows(t *testing.T) {
	ours := newShop(t, 1)
	theirs := shopOn(t, ours.url, 0)
	theirs.set(1, "theirs")
	a, b := ours.start(), theirs.start(func(c *setup) { c.source.Owner = "another database" })

	for in, want := range map[*instance]string{a: "old", b: "theirs"} {
		crowd(t, 4, func() {
			if got, err := in.Get(context.Background(), 1); err != nil || got.Value != want {
				t.Errorf("got %+v, %v; want %q", got, err, want)
			}
		})
	}
	ours.eventually("each to meet the other's entries", func() bool {
		return min(a.saw(cachesvc.EventForeign), b.saw(cachesvc.EventForeign)) > 20
	})
}

func TestLookAndInspectNeverFill(t *testing.T) {
	s := newShop(t, 600)
	a := s.start()
	began := time.Now().Truncate(time.Millisecond)
	a.get(300)

	entries, err := a.Inspect(t.Context(), upTo(600))
	s.must(err)
	sightings, err := a.Look(t.Context(), upTo(600))
	s.must(err)
	for i, entry := range entries {
		if cached := i+1 == 300; entry.Cached != cached || sightings[i].Cached != cached || entry.Unusable {
			t.Errorf("id %d: %+v and %+v", i+1, entry, sightings[i])
		}
	}
	if e := entries[299]; e.Value != "old" || e.Version != 1 || !e.Found || e.FilledAt.Before(began) || e.TTL <= 0 {
		t.Errorf("got %+v", e)
	}
	s.wantQueries(1)
}

// panickyCodec panics at the value "bad": in Decode, or else in Encode.
type panickyCodec struct{ inDecode bool }

func (c panickyCodec) Encode(value string) ([]byte, error) {
	if value == "bad" && !c.inDecode {
		panic("oops")
	}
	return []byte(value), nil
}

func (c panickyCodec) Decode(data []byte) (string, error) {
	if string(data) == "bad" && c.inDecode {
		panic("oops")
	}
	return string(data), nil
}

func TestAPanicInTheCodecCostsOnlyItsRow(t *testing.T) {
	s := newShop(t, 2)
	s.set(1, "bad")
	a := s.start(func(c *setup) { c.source.Codec = panickyCodec{} })
	if _, err := a.GetMany(t.Context(), upTo(2)); err == nil || !strings.Contains(err.Error(), "oops") || a.look(1).Lease != 0 {
		t.Fatalf("got %v, and saw %+v; want the panic's cause and a free lease", err, a.look(1))
	}
	a.want(2, "old", cachesvc.TierRedis)

	b := s.start(func(c *setup) { c.source.Codec = panickyCodec{inDecode: true} })
	b.want(1, "bad", cachesvc.TierDatabase)
	b.want(1, "bad", cachesvc.TierDatabase)
}

// oneOrigin accepts only itself.
type oneOrigin uint32

func (o oneOrigin) Own() uint32                                 { return uint32(o) }
func (o oneOrigin) Accepts(origin uint32, _ time.Duration) bool { return origin == uint32(o) }

func TestAnEntryFromACopyOfTheDatabaseIsAMiss(t *testing.T) {
	ours := newShop(t, 2)
	clone := shopOn(t, ours.url, 0)
	clone.set(1, "the clone's")
	a, unaware := ours.start(func(c *setup) { c.source.Origins = oneOrigin(1) }), ours.start()
	clone.start(func(c *setup) { c.source.Origins = oneOrigin(2) }).get(1)

	if seen := a.look(1); seen.Cached || !seen.OtherOrigin || seen.TTL <= 0 {
		t.Errorf("saw %+v", seen)
	}
	a.want(1, "old", cachesvc.TierDatabase)
	// A cache without origins accepts every entry. Its own have origin 0, which oneOrigin refuses.
	unaware.want(1, "old", cachesvc.TierRedis)
	unaware.get(2)
	a.want(2, "old", cachesvc.TierDatabase)
}
