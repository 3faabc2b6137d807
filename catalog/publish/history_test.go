package publish_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var (
	historyRows = flag.Int("history.rows", 600, "how many edited rows the history test runs for")
	historySeed = flag.Uint64("history.seed", 1, "the seed of its choices; timing is not repeatable")
)

// TestHistory has three instances take random reads and writes, with delays at
// every step and a rogue caller at work, and then checks every answer against
// every promise.
func TestHistory(t *testing.T) {
	t.Parallel()
	h := startHistory(t, *historySeed, min(max(*historyRows/50, 60), 1500), func(*cachetest.Hook) {})
	h.play(*historyRows)
	v := h.judge()
	t.Logf("seed %d: %d edited rows in %d batches, %d answers, of which %d were older than stored and %d during a sale; moves: %v",
		*historySeed, h.rows, len(h.batchIDs), len(h.answers), v.lagging, v.onSale, h.played)

	for _, broken := range v.broken[:min(len(v.broken), 10)] {
		t.Error(broken)
	}
	for _, in := range h.instances {
		if late := in.lateness(); len(late) > 0 {
			t.Errorf("reported late: %v", late)
		}
	}
	if v.lagging == 0 || v.onSale == 0 {
		t.Error("the history has no lagging answer or no sale, so it proves too little")
	}
}

func TestHistoryCatchesABrokenCache(t *testing.T) {
	t.Parallel()
	for name, sabotage := range map[string]func(*cachetest.Hook){
		"no fence":         func(hook *cachetest.Hook) { hook.RemoveFence = true },
		"lifetimes add up": func(hook *cachetest.Hook) { hook.AddUpLifetimes = 4 * lag },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := startHistory(t, *historySeed, 60, sabotage)
			// Whether a race comes off is chance, so go on until one has.
			for range 10 {
				h.play(h.rows + 300)
				if broken := h.judge().broken; len(broken) > 0 {
					t.Logf("caught after %d rows: %s", h.rows, broken[0])
					return
				}
			}
			t.Error("no broken promise was noticed")
		})
	}
}

// history is the instances under test, and the record of what they did.
type history struct {
	t         *testing.T
	rig       rig
	instances []*instance
	products  int
	dice      *dice

	mu       sync.Mutex
	answers  []answer
	batchIDs []int64
	rows     int
	played   map[string]int
}

// An answer is what one request got. Its times are the host's, whose clock is
// also the database's.
type answer struct {
	id, version  int64
	began, ended time.Time
	// price is empty for "no such product".
	price string
}

func startHistory(t *testing.T, seed uint64, products int, sabotage func(*cachetest.Hook)) *history {
	config := database.Config{URL: testserver.MariaDBURL(t), MaxConns: 12}
	h := &history{t: t, products: products, dice: &dice{rand: rand.New(rand.NewPCG(seed, 0))}, played: map[string]int{}}
	h.rig = newRig(t, testserver.OpenDatabase(t, config), products, 2*time.Second)
	h.rig.limits.Lease, h.rig.limits.QueryTimeout = time.Second, 700*time.Millisecond
	for range 3 {
		r := h.rig
		r.db = testserver.OpenDatabase(t, config)
		for range 5 { // a slow first reading of the clock would add slack to every promise
			testserver.Must(t, r.db.SyncClock(t.Context()))
		}
		r.aroundLoad = func(load func()) { h.delay(load, 0) }
		r.hook = &cachetest.Hook{Around: func(step cachetest.Step, send func()) {
			h.delay(send, map[cachetest.Step]int{cachetest.Store: 6, cachetest.Claim: 1, cachetest.Look: 1}[step])
		}}
		sabotage(r.hook)
		// All three keep the promises at once, as if the job lease had failed.
		h.instances = append(h.instances, r.run(t))
	}
	return h
}

// delay dawdles around a step, and so many times in 100 outlasts a lease.
func (h *history) delay(step func(), stalls int) {
	dawdle := func() {
		if h.dice.below(10) == 0 {
			time.Sleep(h.dice.millis(0, 60))
		}
	}
	if dawdle(); h.dice.below(100) < stalls {
		time.Sleep(h.dice.millis(1000, 1900))
	}
	step()
	dawdle()
}

// play goes on until so many rows have been edited in all, and confirmed.
func (h *history) play(rows int) {
	reading, stopReading := context.WithCancel(h.t.Context())
	var readers, writers sync.WaitGroup
	defer readers.Wait()
	defer stopReading()
	for _, in := range h.instances {
		readers.Go(func() { h.read(reading, in) })
		writers.Go(func() { h.write(in, rows) })
	}
	writers.Wait()
	testserver.Eventually(h.t, "every promise to be confirmed", func() bool {
		open, err := h.instances[0].batches.InState(h.t.Context(), batch.Applied, 0, 1)
		return err == nil && len(open) == 0
	})
}

// read starts requests at its own pace, however long they take.
func (h *history) read(ctx context.Context, in *instance) {
	var requests sync.WaitGroup
	defer requests.Wait()
	var prices sync.Map // by ETag
	for ; ctx.Err() == nil; time.Sleep(h.dice.millis(5, 35)) {
		requests.Go(func() {
			ids, began := h.pick(1+h.dice.below(16)), time.Now()
			got, err := in.cache.GetMany(ctx, ids)
			if err != nil {
				return // a refusal breaks no promise
			}
			answers := make([]answer, len(ids))
			for i, id := range ids {
				answers[i] = answer{id: id, version: got[i].Version, began: began, ended: time.Now()}
				if !got[i].Found {
					continue
				}
				page := got[i].Value.At(answers[i].ended)
				price, known := prices.Load(page.ETag)
				if !known {
					document, _ := page.Document() // an empty price fails the verdict
					price, _ = prices.LoadOrStore(page.ETag, document.Price)
				}
				answers[i].price = price.(string)
			}
			h.mu.Lock()
			defer h.mu.Unlock()
			h.answers = append(h.answers, answers...)
		})
	}
}

// pick favours a few hot products, and includes ids that do not exist yet.
func (h *history) pick(n int) []int64 {
	ids := make([]int64, n)
	for i := range ids {
		among := h.products + h.products/4
		if h.dice.below(4) == 0 {
			among = h.products / 8
		}
		ids[i] = int64(1 + h.dice.below(among))
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

type verdict struct {
	broken          []string
	lagging, onSale int
}

// judge checks each answer against the earliest time ever stated for each later
// version, and its price against what its own version says for that moment.
func (h *history) judge() (v verdict) {
	pasts := map[int64][]publish.Edit{}
	for _, a := range h.answers {
		edits, known := pasts[a.id]
		if !known {
			edits, _ = h.instances[0].Edits(h.t.Context(), a.id, 1<<20) // none, for an id that was never created
			pasts[a.id] = edits
		}
		if int(a.version) > len(edits) {
			h.t.Fatalf("product %d was served at version %d, and has %d", a.id, a.version, len(edits))
		}
		later := edits[a.version:] // versions count from 1
		if len(later) > 0 && later[0].Since.Before(a.began) {
			v.lagging++
		}
		for _, edit := range later {
			if edit.Since.After(a.began) {
				break
			}
			if promised := firstPromise(edit); a.began.After(promised) {
				v.broken = append(v.broken, fmt.Sprintf("product %d: version %d was served %v after batch %d promised version %d",
					a.id, a.version, a.began.Sub(promised), edit.Batch.ID, edit.Version))
			}
		}
		if a.version == 0 {
			continue
		}
		if _, offer := edits[a.version-1].At(a.ended); offer != nil {
			v.onSale++
		}
		if want := pricesAround(edits[a.version-1], a.ended); !slices.Contains(want, a.price) {
			v.broken = append(v.broken, fmt.Sprintf("product %d: version %d was served at %q, not %q", a.id, a.version, a.price, want))
		}
	}
	return v
}

func firstPromise(edit publish.Edit) time.Time {
	if edit.Missed.IsZero() {
		return edit.VisibleBy
	}
	return edit.Missed
}

// dice is a seeded source that many goroutines share.
type dice struct {
	mu   sync.Mutex
	rand *rand.Rand
}

func (d *dice) below(n int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.rand.IntN(n)
}

func (d *dice) millis(least, most int) time.Duration {
	return time.Duration(least+d.below(most-least)) * time.Millisecond
}
