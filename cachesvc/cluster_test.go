package cachesvc_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestCluster(t *testing.T) {
	t.Parallel()
	cluster := testserver.StartCluster(t)
	s := shopOn(t, cluster.URL(), 300)
	a, ids := s.start(), upTo(300)

	t.Run("many ids at once cross no slots", func(t *testing.T) {
		_, err := a.GetMany(t.Context(), ids)
		testserver.Must(t, err)
		testserver.Must(t, a.Refresh(t.Context(), ids))
		if stored, failed := a.saw(cachesvc.EventStored), a.saw(cachesvc.EventRedisError); stored != 600 || failed != 0 {
			t.Fatalf("%d entries stored and %d errors", stored, failed)
		}
	})

	t.Run("Scan covers every primary", func(t *testing.T) {
		if got := scanAll(t, a); !slices.Equal(got, ids) {
			t.Fatalf("scanned %v", got)
		}
	})

	t.Run("an id may hold braces", func(t *testing.T) {
		names, err := cachesvc.New(cachesvc.Source[string, int]{
			Load: func(context.Context, []string) (map[string]cachesvc.Row[int], error) { return nil, nil },
		}, cachesvc.Options{Redis: cluster.Client, Prefix: "name:", Limits: a.Limits()})
		testserver.Must(t, err)
		defer names.Close()
		const name = "a {b} c/é"
		got, err := names.Get(t.Context(), name)
		if back, _ := names.ID(names.Key(name)); err != nil || got.Expires.IsZero() || back != name {
			t.Fatalf("got %+v, %v, and the key reads back as %q", got, err, back)
		}
	})

	t.Run("an entry is served while its slot moves", func(t *testing.T) {
		from := cluster.Owner(t, a.Key(1))
		to := cluster.Nodes[(slices.Index(cluster.Nodes, from)+1)%3]
		check := func() {
			if got, err := a.Get(t.Context(), 1); err != nil || got.Tier != cachesvc.TierRedis {
				t.Errorf("got %+v, %v", got, err)
			}
		}
		cluster.MoveSlot(t, a.Key(1), to, check)
		check()
	})

	t.Run("a dead primary fails only its own ids", func(t *testing.T) {
		cluster.Nodes[2].Kill()
		sightings, err := a.Look(t.Context(), ids)
		cached := len(slices.DeleteFunc(sightings, func(seen cachesvc.Sighting) bool { return seen.Err != nil }))
		if err == nil || cached < 150 || cached == 300 {
			t.Errorf("saw %d of 300 entries, with %v", cached, err)
		}
		_, err = a.GetMany(t.Context(), ids)
		testserver.Must(t, err)
	})
}

func scanAll(t *testing.T, in *instance) (all []int64) {
	t.Helper()
	for cursor := ""; ; {
		ids, next, err := in.Scan(t.Context(), cursor, 20)
		testserver.Must(t, err)
		if all, cursor = append(all, ids...), next; next == "" {
			slices.Sort(all)
			return slices.Compact(all)
		}
	}
}

func TestScanListsOnlyThisCachesEntries(t *testing.T) {
	s := newShop(t, 50)
	a := s.start()
	_, err := a.GetMany(t.Context(), upTo(50))
	s.must(err)
	for _, key := range []string{"item:canary:v1", "item:077:v1", "item:99:v2", "other:98:v1"} {
		s.must(s.redis.Set(t.Context(), key, "x", 0).Err())
	}
	if got := scanAll(t, a); !slices.Equal(got, upTo(50)) {
		t.Errorf("scanned %v", got)
	}
	if _, _, err := a.Scan(t.Context(), "nonsense", 10); !errors.Is(err, cachesvc.ErrBadCursor) {
		t.Errorf("a bad cursor got %v", err)
	}
}
