package soak

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const products = 200

// A shop is the customers and the staff of a soak.
type shop struct {
	t       *testing.T
	targets []*target
	history history

	mu       sync.Mutex
	statuses map[string]int
}

// A target is an instance, with counts that show it working.
type target struct {
	*instance
	// mayBeDown says that the instance is one that gets killed.
	mayBeDown                  bool
	edits, redisHits, edgeHits atomic.Int64
}

// newShop gives every product its first price.
func newShop(t *testing.T, victim, survivor *instance) *shop {
	s := &shop{t: t, targets: []*target{{instance: survivor}, {instance: victim, mayBeDown: true}}, statuses: map[string]int{}}
	var all []int64
	for id := range int64(products) {
		all = append(all, id+1)
	}
	s.submit(s.targets[0], &change{ids: all})
	return s
}

// open starts up to 320 reads, 5 edits and 2 sales a second. There is only one
// editor, so each product's edits commit in the order of their prices.
func (s *shop) open(workers *workers) {
	for _, target := range s.targets {
		for range 4 {
			workers.every(25*time.Millisecond, func() { s.read(target) })
		}
	}
	anyTarget := func() *target { return s.targets[rand.IntN(len(s.targets))] }
	workers.every(200*time.Millisecond, func() { s.submit(anyTarget(), &change{ids: someProducts(1 + rand.IntN(5))}) })
	workers.every(500*time.Millisecond, func() {
		starts := time.Now().Add(time.Second + rand.N(4*time.Second))
		s.submit(anyTarget(), &change{ids: someProducts(2), sale: &span{starts, starts.Add(3 * time.Second)}})
	})
}

// awaitRecovery waits until every instance has taken an edit, and served from Redis, again.
func (s *shop) awaitRecovery(when string) {
	for _, target := range s.targets {
		target.edits.Store(0)
		target.redisHits.Store(0)
	}
	testserver.Eventually(s.t, "edits and Redis hits "+when, func() bool {
		return !slices.ContainsFunc(s.targets, func(to *target) bool { return to.edits.Load() == 0 || to.redisHits.Load() == 0 })
	})
}

// someProducts picks up to n, and favours a few hot ones.
func someProducts(n int) []int64 {
	ids := make([]int64, n)
	for i := range ids {
		ids[i] = 1 + rand.Int64N(1+rand.Int64N(products))
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

type productAnswer struct {
	Price        price `json:"price"`
	RegularPrice price `json:"regular_price"`
}

func (s *shop) read(target *target) {
	id, began := someProducts(1)[0], time.Now()
	got := call(http.MethodGet, target.apiURL+"/api/v1/products/"+strconv.FormatInt(id, 10), nil, "")
	ended := time.Now()
	s.expect("read", target, got, http.StatusOK)
	if got.status != http.StatusOK {
		return
	}
	if strings.Contains(got.header.Get("Cache-Status"), "detail=redis") {
		target.redisHits.Add(1)
	}
	if got.header.Get("X-Cache") == "HIT" {
		target.edgeHits.Add(1)
	}
	var product productAnswer
	if err := json.Unmarshal(got.body, &product); err != nil {
		s.t.Errorf("%v: %v", got, err)
	}
	s.history.recordAnswer(answer{span: span{began, ended}, id: id, price: product.Price, regular: cmp.Or(product.RegularPrice, product.Price)})
}

type batchAnswer struct {
	ID          int64
	State, Note string
	Total       int
	VisibleBy   time.Time `json:"visible_by"`
}

func (s *shop) submit(target *target, c *change) {
	s.history.recordSent(c)
	got := call(http.MethodPost, target.consoleURL+"/admin/v1/batches", target.admin.Header, c.request(rand.IntN(3) == 0))
	// A conflict is a sale that overlaps another, or one that raced an edit.
	s.expect("batch", target, got, http.StatusCreated, http.StatusAccepted, http.StatusConflict)
	if got.status != http.StatusCreated {
		return
	}
	var batch batchAnswer
	if err := json.Unmarshal(got.body, &batch); err != nil {
		s.t.Errorf("%v: %v", got, err)
	}
	c.batchID, c.visibleBy, c.acknowledgedAt = batch.ID, batch.VisibleBy, time.Now()
	target.edits.Add(1)
}

// expect allows, besides the usual statuses, "try again", an error that says
// that the batch was applied, and silence from the victim.
func (s *shop) expect(what string, target *target, got reply, usual ...int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	outcome := what + " " + strconv.Itoa(got.status)
	s.statuses[outcome]++
	allowed := slices.Contains(usual, got.status) || got.status == http.StatusServiceUnavailable || got.status == unanswered && target.mayBeDown
	allowed = allowed || strings.Contains(string(got.body), `"batch_applied"`)
	if !allowed && s.statuses["wrong"] < 10 {
		s.statuses["wrong"]++
		s.t.Errorf("at %s, a %s on %s got %v", time.Now().Format(time.TimeOnly), what, target.consoleURL, got)
	}
}
