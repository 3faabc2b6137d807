package publish_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var (
	historyRows = flag.Int("history.rows", 600, "how many edited rows the history test runs for")
	historySeed = flag.Uint64("history.seed", 1, "the seed of its choices; timing is not repeatable")
)

// TestHistory has three instances take random reads and writes, with delays at
// every step and faults in between, and then checks every answer against every
// time as it was stated.
func TestHistory(t *testing.T) {
	t.Parallel()
	h := startHistory(t, *historySeed, min(max(*historyRows/50, 120), 4000))
	for range 3 { // so that even a short history has plans that take effect; any may come too late
		_ = h.planChange(h.instances[0])
	}
	h.play(*historyRows)
	v := h.judge()
	t.Logf("seed %d: %d edited rows in %d batches, %d stated times, %d answers, of which %d were older than stored, %d from copies that last, %d during a sale and %d at a planned price; moves: %v",
		*historySeed, h.rows, len(h.batchIDs), v.stated, len(h.answers), v.lagging, h.copies.lasting, v.onSale, v.planned, h.played)

	for _, broken := range v.broken[:min(len(v.broken), 10)] {
		t.Error(broken)
	}
	for _, in := range h.instances {
		if late := in.lateness(); len(late) > 0 {
			t.Errorf("reported late: %v", late)
		}
	}
	if v.lagging == 0 || v.onSale == 0 || v.planned == 0 || h.copies.lasting == 0 {
		t.Error("the history has no lagging answer, no sale, no planned price or no copy that lasts, so it proves too little")
	}
}

// history is the instances under test, and the record of what they did.
type history struct {
	t         *testing.T
	rig       rig
	instances []*instance
	products  int
	dice      *dice
	misled    misled
	copies    copies

	// editing keeps large edits from colliding, which would waste most of them.
	editing      sync.Mutex
	lastTampered atomic.Int64

	mu       sync.Mutex
	answers  []answer
	batchIDs []int64
	rows     int
	played   map[string]int
	// tampered has the one batch of each product that SQL has inserted or set back.
	tampered map[int64]int64
}

// An answer is what one request got. Its times are the host's, whose clock is
// also the database's.
type answer struct {
	id, version  int64
	began, ended time.Time
	// price is empty for "no such product".
	price string
}

// newHistory records every time that is stated in r's database from now on.
func newHistory(t *testing.T, r rig, seed uint64, products int) *history {
	logStatedTimes(t, r.db)
	return &history{
		t: t, rig: r, products: products, dice: &dice{rand: rand.New(rand.NewPCG(seed, 0))},
		played: map[string]int{}, tampered: map[int64]int64{},
	}
}

func startHistory(t *testing.T, seed uint64, products int) *history {
	config := database.Config{URL: testserver.MariaDBURL(t), MaxConns: 12}
	h := newHistory(t, newRig(t, testserver.OpenDatabase(t, config), products, 2*time.Second), seed, products)
	letDiskFill(t, h.rig.db)
	h.rig.limits.Lease, h.rig.limits.QueryTimeout = time.Second, 700*time.Millisecond
	for range 3 {
		r := h.rig
		r.db = testserver.OpenDatabase(t, config)
		for range 5 { // a slow first reading of the clock would add slack to every promise
			testserver.Must(t, r.db.SyncClock(t.Context()))
		}
		r.source = h.followLog(r)
		r.aroundLoad = func(load func()) { h.delay(load, 0) }
		r.hook = &cachetest.Hook{Around: func(step cachetest.Step, send func()) {
			h.delay(send, map[cachetest.Step]int{cachetest.Store: 6, cachetest.Acquire: 1, cachetest.Look: 1}[step])
		}}
		// All three keep the promises at once, as if the job lease had failed.
		h.instances = append(h.instances, r.run(t))
	}
	for _, in := range h.instances {
		in.background(in.batches.RunPlans)
	}
	h.startMisled()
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
	for ; ctx.Err() == nil; time.Sleep(h.dice.millis(5, 35)) {
		ids := h.pick(1 + h.dice.below(16))
		if latest := h.lastTampered.Load(); latest > 0 {
			ids = append(ids, firstTampered+latest, firstTampered+latest-1)
		}
		requests.Go(func() { h.request(in, ids...) })
	}
}

// request records what a customer gets.
func (h *history) request(in *instance, ids ...int64) {
	began := time.Now()
	got, err := in.cache.GetMany(h.t.Context(), ids)
	if err != nil {
		return // a refusal breaks no promise
	}
	answers := make([]answer, len(ids))
	for i, id := range ids {
		answers[i] = answer{id: id, version: got[i].Version, began: began, ended: time.Now()}
		if got[i].Found {
			document, _ := got[i].Value.At(answers[i].ended).Document() // an empty price fails the verdict
			answers[i].price = document.Price
		}
		h.copies.count(in, answers[i], got[i].Tier)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.answers = append(h.answers, answers...)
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
