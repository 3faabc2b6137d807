package cachesvc_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
)

// lastPart is within the last tenth of the tests' TTL.
const lastPart = 55 * time.Second

func TestRefreshAheadOutlivesTheRequestThatStartedIt(t *testing.T) {
	s := newShop(t, 1)
	a, b := s.start(), s.start()
	a.get(1)
	s.set(1, "new")
	s.age(a.Key(1), lastPart)
	query := s.stallNextQuery()

	ctx, end := context.WithCancel(t.Context())
	s.must(a.getLater(ctx, 1)().err)
	end()
	<-query.reached
	a.want(1, "old", cachesvc.TierRedis) // nobody waits for it
	b.want(1, "old", cachesvc.TierRedis)
	query.open()

	s.eventually("the refresh to land", func() bool { return a.look(1).Version == 2 })
	a.Close()
	b.Close()
	s.wantQueries(2)
}

func TestRefreshAheadCanBeSwitchedOff(t *testing.T) {
	s := newShop(t, 1)
	a := s.start(func(c *setup) { c.RefreshAhead = 0 })
	a.get(1)
	s.age(a.Key(1), lastPart)
	a.want(1, "old", cachesvc.TierRedis)
	a.Close()
	s.wantQueries(1)
}

func TestALocalCopyDoesNotHideTheTimeToRefresh(t *testing.T) {
	s := newShop(t, 1)
	s.start().get(1)
	a := s.start(lag(time.Hour))
	s.age(a.Key(1), time.Minute+200*time.Millisecond)
	s.eventually("a read to start a refresh", func() bool { return a.get(1).Found && a.saw(cachesvc.EventRefreshAhead) == 1 })
}

func TestAnInstanceIsNotBlockedByItsOwnOldLease(t *testing.T) {
	s := newShop(t, 1)
	a := s.start()
	for version := int64(2); version <= 11; version++ {
		s.set(1, "new")
		s.must(a.Refresh(t.Context(), []int64{1}))
		if seen := a.look(1); seen.Version != version || seen.Lease != 0 {
			t.Fatalf("saw %+v, want version %d and a free lease", seen, version)
		}
	}
}

func TestRefreshNeverEmptiesAnEntry(t *testing.T) {
	s := newShop(t, 1)
	a, down := s.start(), errors.New("down")
	a.get(1)
	s.onSelect(func(context.Context, []int64) error { return down })
	if err := a.Refresh(t.Context(), []int64{1}); !errors.Is(err, down) {
		t.Fatalf("got %v", err)
	}
	a.want(1, "old", cachesvc.TierRedis)
}

// A Refresh that lands between another fill's SELECT and its write cannot stop
// that write. What matters is that no look hides it.
func TestRefreshDuringAnotherFillIsSeenByLook(t *testing.T) {
	s := newShop(t, 1)
	b, write := s.start(), newGate(t)
	a := s.start(write.before(cachetest.Store))
	b.get(1)
	s.age(a.Key(1), lastPart)
	a.get(1)
	<-write.reached

	s.set(1, "new")
	s.must(b.Refresh(t.Context(), []int64{1}))
	if seen := b.look(1); seen.Lease == 0 {
		t.Fatalf("saw %+v, want the lease of the fill that read the old row", seen)
	}
	write.open()
	a.Close()
	if seen := b.look(1); seen.Lease != 0 || seen.Version != 1 || seen.TTL <= lastPart {
		t.Fatalf("saw %+v, want the old row with its new TTL", seen)
	}
	s.must(b.Refresh(t.Context(), []int64{1}))
	b.want(1, "new", cachesvc.TierRedis)
}

// splitRead runs between the PTTL and the GET of a read, as another client's
// command may: a pipeline is not a transaction.
type splitRead struct {
	*cachetest.Hook
	between func()
}

func (s splitRead) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		if cmds[0].Name() != "pttl" {
			return next(ctx, cmds)
		}
		err := next(ctx, cmds[:1])
		s.between()
		return errors.Join(err, next(ctx, cmds[1:]))
	}
}

func TestTwoInstancesRefreshAnEntryOnce(t *testing.T) {
	t.Parallel()
	// Each holds b back at one point of its own refresh, while a does all of one.
	for name, holdBack := range map[string]func(*gate) func(*setup){
		"within its read": func(g *gate) func(*setup) {
			return func(c *setup) { c.hook = splitRead{Hook: new(cachetest.Hook), between: g.stopFirst} }
		},
		"after its read":   func(g *gate) func(*setup) { return g.after(cachetest.Read) },
		"before its lease": func(g *gate) func(*setup) { return g.before(cachetest.Acquire) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, 1)
			held := newGate(t)
			a, b := s.start(), s.start(holdBack(held))
			a.get(1)
			s.age(a.Key(1), lastPart)
			read := b.getLater(t.Context(), 1)
			<-held.reached

			a.get(1)
			a.Close() // which waits for its refresh
			held.open()
			s.must(read().err)
			b.Close()
			s.wantQueries(2)
		})
	}
}
