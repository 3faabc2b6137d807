package soak

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// A history is all that the staff and the customers were told. It knows nothing
// of Shelflife's versions: the nth change sets the price n, so that any price
// says which change it came from. Its clock, the host's, is the database's too.
type history struct {
	mu        sync.Mutex
	changes   []*change
	answers   []answer
	rollbacks []span
}

type price int

func (p *price) UnmarshalText(text []byte) error {
	yuan, err := strconv.Atoi(strings.TrimSuffix(string(text), ".00"))
	*p = price(yuan)
	return err
}

type span struct{ from, to time.Time }

func (s span) overlaps(other span) bool { return s.from.Before(other.to) && other.from.Before(s.to) }

func (s span) contains(other span) bool { return s.from.Before(other.from) && other.to.Before(s.to) }

func (s span) widened(by time.Duration) span { return span{s.from.Add(-by), s.to.Add(by)} }

// A change is an edit, or with sale set a timed sale, of some products.
type change struct {
	ids    []int64
	price  price
	sale   *span
	sentAt time.Time

	// These stay zero without an acknowledgement. The change may still have been applied.
	batchID                   int64
	acknowledgedAt, visibleBy time.Time
}

func (c *change) note() string { return fmt.Sprint("change ", c.price) }

func (c *change) request(publishNow bool) string {
	type item struct {
		ID    int64 `json:"id"`
		Price price `json:"price,string"`
	}
	batch := struct {
		Items      []item    `json:"items"`
		Note       string    `json:"note"`
		Confirm    bool      `json:"confirm"`
		PublishNow bool      `json:"publish_now"`
		StartsAt   time.Time `json:"starts_at,omitzero"`
		EndsAt     time.Time `json:"ends_at,omitzero"`
	}{Note: c.note(), Confirm: true, PublishNow: publishNow}
	for _, id := range c.ids {
		batch.Items = append(batch.Items, item{id, c.price})
	}
	if c.sale != nil {
		batch.StartsAt, batch.EndsAt = c.sale.from, c.sale.to
	}
	body, _ := json.Marshal(batch) // these types always encode
	return string(body)
}

// An answer is what one customer's request got. Outside a sale, its prices are equal.
type answer struct {
	span
	id             int64
	price, regular price
}

// recordSent gives the change its price.
func (h *history) recordSent(c *change) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.changes = append(h.changes, c)
	c.price, c.sentAt = price(len(h.changes)), time.Now()
}

func (h *history) recordAnswer(a answer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.answers = append(h.answers, a)
}

// recordRollback records when Redis went down, and came back with older data.
func (h *history) recordRollback(s span) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.rollbacks = append(h.rollbacks, s)
}

func (h *history) acknowledged() []*change {
	return slices.DeleteFunc(slices.Clone(h.changes), func(c *change) bool { return c.batchID == 0 })
}

// origin returns the change that gave a product this price, if there is one.
func (h *history) origin(id int64, p price) *change {
	if p < 1 || int(p) > len(h.changes) || !slices.Contains(h.changes[p-1].ids, id) {
		return nil
	}
	return h.changes[p-1]
}

// mayEndAt reports whether p is from an edit that no acknowledged one came after.
func (h *history) mayEndAt(id int64, p price) bool {
	replaces := func(c *change) bool { return c.batchID != 0 && c.sale == nil && slices.Contains(c.ids, id) }
	edit := h.origin(id, p)
	return edit != nil && edit.sale == nil && !slices.ContainsFunc(h.changes[p:], replaces)
}

// covers reports whether c's promise covers a request. The stated time gives way
// to the ceiling only if Redis was rolled back between the two.
func (h *history) covers(c *change, request span) bool {
	if !request.from.After(c.visibleBy) {
		return false
	}
	return request.from.After(c.acknowledgedAt.Add(ceiling)) || !slices.ContainsFunc(h.rollbacks, span{c.sentAt, request.to}.overlaps)
}

type verdict struct {
	broken                   []string
	answers, lagging, inSale int
}

func (v verdict) String() string {
	return fmt.Sprintf("%d answers, of which %d lagged an edit as they may, %d were in a sale, and %d were wrong",
		v.answers, v.lagging, v.inSale, len(v.broken))
}

func (h *history) check() verdict {
	promises := map[int64][]*change{}
	for _, c := range h.acknowledged() {
		for _, id := range c.ids {
			promises[id] = append(promises[id], c)
		}
	}
	v := verdict{answers: len(h.answers)}
	for _, a := range h.answers {
		if fault := h.faultOf(a, promises[a.id]); fault != "" {
			v.broken = append(v.broken, fmt.Sprintf("at %s, product %d cost %d (regularly %d), %s", a.from.Format(time.StampMilli), a.id, a.price, a.regular, fault))
		}
		if a.price != a.regular {
			v.inSale++
		}
		if slices.ContainsFunc(promises[a.id], func(c *change) bool { return a.lacks(c) && c.sale == nil && a.from.After(c.acknowledgedAt) }) {
			v.lagging++
		}
	}
	return v
}

// saleMargin is how far from its stated time a sale may switch.
const saleMargin = 500 * time.Millisecond

// lacks reports whether an instance that knew of c would have answered otherwise.
func (a answer) lacks(c *change) bool {
	if c.sale == nil {
		return a.regular < c.price
	}
	return c.sale.widened(-saleMargin).contains(a.span) && a.price != c.price
}

func (h *history) faultOf(a answer, promises []*change) string {
	if edit := h.origin(a.id, a.regular); edit == nil || edit.sale != nil {
		return "which no edit set"
	}
	if c := h.origin(a.id, a.price); a.price != a.regular && (c == nil || c.sale == nil || !c.sale.widened(saleMargin).overlaps(a.span)) {
		return "while no such sale was on"
	}
	for _, c := range promises {
		if a.lacks(c) && h.covers(c, a.span) {
			return fmt.Sprintf("%v after the time stated for %s, batch %d", a.from.Sub(c.visibleBy), c.note(), c.batchID)
		}
	}
	return ""
}

func TestTheHistoryTellsRightFromWrong(t *testing.T) {
	t.Parallel()
	at := func(second time.Duration) time.Time { return time.Unix(0, 0).Add(second * time.Second) }
	promised := func(p price, sent, visible time.Duration, sale *span) *change {
		return &change{ids: []int64{1}, price: p, sale: sale, batchID: int64(p), sentAt: at(sent), acknowledgedAt: at(sent), visibleBy: at(visible)}
	}
	recorded := history{rollbacks: []span{{at(43), at(44)}}, changes: []*change{
		promised(1, 0, 1, nil),
		promised(2, 10, 12, nil),
		promised(3, 20, 22, &span{at(25), at(30)}),
		promised(4, 40, 41, nil),
		{ids: []int64{1}, price: 5, sentAt: at(60)},
	}}
	for name, c := range map[string]struct {
		second         time.Duration
		price, regular price
		right          bool
	}{
		"an old price before its time":        {11, 1, 1, true},
		"an old price after its time":         {13, 1, 1, false},
		"a price that nobody set":             {13, 9, 9, false},
		"a sale's price during it":            {26, 3, 2, true},
		"a sale's price too soon":             {24, 3, 2, false},
		"a sale's price too long":             {31, 3, 2, false},
		"the regular price during a sale":     {26, 2, 2, false},
		"an old price before a rollback":      {42, 2, 2, false},
		"an old price after a rollback":       {45, 2, 2, true},
		"an old price after the ceiling":      {48, 2, 2, false},
		"an unacknowledged edit that applied": {70, 5, 5, true},
		"an unacknowledged edit that did not": {70, 4, 4, true},
	} {
		recorded.answers = []answer{{span: span{at(c.second), at(c.second)}, id: 1, price: c.price, regular: c.regular}}
		if broken := recorded.check().broken; (len(broken) == 0) != c.right {
			t.Errorf("%s: the verdict is %q", name, broken)
		}
	}
	for p, want := range map[price]bool{2: false, 3: false, 4: true, 5: true, 6: false} {
		if recorded.mayEndAt(1, p) != want {
			t.Errorf("mayEndAt(%d) is not %t", p, want)
		}
	}
}
