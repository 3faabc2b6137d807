package cachesvc_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
)

func TestALocalCopyEndsWithItsEntry(t *testing.T) {
	s := newShop(t, 1)
	s.start().get(1)
	s.set(1, "new")
	b := s.start(lag(time.Hour), func(c *setup) { c.RefreshAhead = 0 })
	s.age(b.Key(1), 2*time.Second)
	b.want(1, "old", cachesvc.TierRedis)

	s.eventually("the entry to expire", func() bool { return b.look(1).Version != 1 })
	if got := b.get(1); got.Value != "new" {
		t.Fatalf("got %+v after the entry had expired", got)
	}
}

// A read is held up for longer than the local lag. Its result answers the call
// that began before it, but neither one that joined late nor one that comes after.
func TestAgeCountsFromBeforeTheReadWasSent(t *testing.T) {
	t.Parallel()
	const localLag = 100 * time.Millisecond
	for _, where := range []string{"Redis", "the database"} {
		for name, localBytes := range map[string]int64{"with local copies": 1 << 20, "without": 0} {
			t.Run(where+" "+name, func(t *testing.T) {
				s := newShop(t, 1)
				other := s.start()
				changes := []func(*setup){lag(localLag), func(c *setup) { c.LocalBytes = localBytes }}
				slow := newGate(t)
				if where == "Redis" {
					other.get(1)
					changes = append(changes, slow.after(cachetest.Read))
				} else {
					slow = s.stallNextQuery()
				}
				a := s.start(changes...)
				early := a.getLater(t.Context(), 1)
				<-slow.reached

				s.set(1, "new")
				s.must(s.redis.FlushAll(t.Context()).Err())
				time.Sleep(localLag) // the promise for an edit that finds no entry
				late := a.join(1)
				slow.open()

				if early, late := early(), late(); early.Value != "old" || late.Value != "new" {
					t.Fatalf("the early call got %+v and the late one %+v", early, late)
				}
			})
		}
	}
}

func TestChangedLifetimesLeaveWhatIsCachedAlone(t *testing.T) {
	s := newShop(t, 3)
	a := s.start()
	a.get(1)

	a.lifetimes.Store(&cachesvc.Lifetimes{TTL: time.Minute, LocalLag: time.Hour})
	a.want(1, "old", cachesvc.TierRedis) // the copy is not revived, nor the long entry dropped
	a.get(2)
	a.lifetimes.Store(&cachesvc.Lifetimes{TTL: time.Hour, Jitter: -time.Hour})
	a.get(3)

	if long, short, invalid := a.look(1).TTL, a.look(2).TTL, a.look(3).TTL; long < 9*time.Minute || short > time.Minute || invalid > time.Second {
		t.Fatalf("the TTLs are %v, %v and %v", long, short, invalid)
	}
}

func TestAnotherHostsClockDecidesNothing(t *testing.T) {
	s := newShop(t, 1)
	a := s.start()
	a.get(1)
	entry, err := s.redis.Get(t.Context(), a.Key(1)).Bytes()
	s.must(err)

	for _, skew := range []time.Duration{-15 * time.Minute, 15 * time.Minute} {
		skewed, err := a.AsIfClockWere(skew, 1, entry)
		s.must(err)
		s.must(s.redis.SetEx(t.Context(), a.Key(1), skewed, 5*time.Minute).Err())
		got := a.get(1)
		for _, left := range []time.Duration{time.Until(got.Expires), a.look(1).TTL} {
			if got.Tier != cachesvc.TierRedis || left < 4*time.Minute || left > 5*time.Minute {
				t.Errorf("filled by a clock %v off: got %+v, with %v left", skew, got, left)
			}
		}
	}
	a.Close()
	s.wantQueries(1)
}

func TestShortestAndLongest(t *testing.T) {
	const s = time.Second
	for lifetimes, want := range map[cachesvc.Lifetimes][2]time.Duration{
		cachesvc.DefaultLifetimes():   {60 * s, 210 * s},
		{TTL: s}:                      {s, s},
		{TTL: 30 * s, Jitter: 29 * s}: {s, 59 * s},
		{TTL: 30 * s, Jitter: 5 * s, MissingTTL: 90 * s}: {25 * s, 90 * s},
	} {
		if got := [2]time.Duration{lifetimes.Shortest(), lifetimes.Longest()}; got != want {
			t.Errorf("%+v: got %v, want %v", lifetimes, got, want)
		}
	}
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	client := redis.NewClient(&redis.Options{ContextTimeoutEnabled: true}) // never used, so never connected
	careless := redis.NewClient(&redis.Options{})
	defer client.Close()
	defer careless.Close()

	type config struct {
		cachesvc.Lifetimes
		cachesvc.Options
	}
	for _, test := range []struct {
		setting string
		change  func(*config)
	}{
		{"TTL", func(c *config) { c.TTL, c.Jitter = 500*time.Millisecond, 0 }},
		{"TTL", func(c *config) { c.TTL += time.Millisecond }},
		{"Jitter", func(c *config) { c.Jitter = c.TTL + time.Second }},
		{"Jitter", func(c *config) { c.Jitter = c.TTL }},
		{"MissingTTL", func(c *config) { c.MissingTTL = time.Millisecond }},
		{"LocalLag", func(c *config) { c.LocalLag = -1 }},
		{"RefreshAhead", func(c *config) { c.RefreshAhead = math.NaN() }},
		{"Redis", func(c *config) { c.Redis = nil }},
		{"Redis", func(c *config) { c.Redis = careless }},
		{"Prefix", func(c *config) { c.Prefix = "{item}:" }},
		{"Queries", func(c *config) { c.Limits.Queries = 0 }},
		{"Lease", func(c *config) { c.Limits.QueueWait = time.Second }},
	} {
		c := config{cachesvc.DefaultLifetimes(), cachesvc.Options{Redis: client, Prefix: "item:", Limits: cachesvc.DefaultLimits()}}
		test.change(&c)
		c.Options.Lifetimes = func() cachesvc.Lifetimes { return c.Lifetimes }
		_, err := cachesvc.New(cachesvc.Source[int64, string]{Load: new(shop).load}, c.Options)
		if refusal, ok := errors.AsType[*cachesvc.SettingError](err); !ok || refusal.Setting != test.setting {
			t.Errorf("got %v, want a refusal of %s", err, test.setting)
		}
	}
}
