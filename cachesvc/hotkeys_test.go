package cachesvc_test

import (
	"context"
	"math"
	"testing"
	"time"
)

func TestHotKeysStandOutFromManyColdOnes(t *testing.T) {
	const cold = 10_000 // more than the table has slots for
	s := newShop(t, 3)
	a := s.start(lag(time.Minute), func(c *setup) { c.LocalBytes = 32 << 20 })
	s.onSelect(func(context.Context, []int64) error {
		time.Sleep(time.Millisecond)
		return nil
	})
	for id, calls := range []int{1: 100, 2: 400, 3: 200} {
		for range calls {
			a.get(int64(id))
		}
	}
	// The one miss is forgotten in time, so look before the slow part.
	if hot := a.HotKeys(3); len(hot) != 3 || hot[2].HitRate != 0.99 {
		t.Errorf("got %+v", hot)
	}
	_, err := a.GetMany(t.Context(), upTo(cold)[3:])
	s.must(err)

	hot := a.HotKeys(3)
	if len(hot) != 3 || hot[0].ID != 2 || hot[1].ID != 3 || hot[2].ID != 1 {
		t.Fatalf("got %+v", hot)
	}
	if math.Abs(hot[0].PerSecond/hot[2].PerSecond-4) > 0.01 || hot[2].LoadTime < time.Millisecond {
		t.Errorf("got %+v", hot)
	}
	if tracked := len(a.HotKeys(cold)); tracked > cold/2 {
		t.Errorf("%d ids are tracked", tracked)
	}

	for range 10 {
		a.DecayHotKeys()
	}
	a.get(cold + 1)
	if hot := a.HotKeys(3); len(hot) != 1 || hot[0].ID != cold+1 {
		t.Errorf("after five quiet minutes: %+v", hot)
	}
}

func TestAnIDThatTurnsHotInItsLocalCopyIsListed(t *testing.T) {
	const crowd = 20_000 // which takes every slot
	s := newShop(t, crowd+1)
	a := s.start(lag(time.Hour), func(c *setup) { c.LocalBytes = 32 << 20 })
	_, err := a.GetMany(t.Context(), upTo(crowd))
	s.must(err)
	_, err = a.GetMany(t.Context(), upTo(crowd))
	s.must(err)
	for range 5000 {
		a.get(crowd + 1)
	}
	if top := a.HotKeys(1); top[0].ID != crowd+1 {
		t.Errorf("the busiest is %+v", top)
	}
}
