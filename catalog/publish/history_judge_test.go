package publish_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// logStatedTimes has the database keep every time that is ever stored, for a
// product or, as product 0, for a whole batch.
func logStatedTimes(t *testing.T, db *database.DB) {
	id, now := "BIGINT AUTO_INCREMENT", "UNIX_TIMESTAMP(SYSDATE(6)) * 1000000"
	if db.IsSQLite() {
		id, now = "INTEGER", "CAST(unixepoch('subsec') * 1000000 AS INTEGER)"
	}
	testserver.Must(t, db.Exec("CREATE TABLE stated_times (id "+id+" PRIMARY KEY, batch_id BIGINT, product_id BIGINT, visible_by BIGINT, stated_at BIGINT)").Error)
	for table, product := range map[string]string{"shelflife_promises": "0", "shelflife_promise_rows": "NEW.product_id"} {
		for event, changed := range map[string]string{"INSERT": "TRUE", "UPDATE": "NEW.visible_by <> OLD.visible_by"} {
			testserver.Must(t, db.Exec(fmt.Sprintf(`CREATE TRIGGER %[1]s_%[2]s AFTER %[2]s ON %[1]s FOR EACH ROW BEGIN
				INSERT INTO stated_times (batch_id, product_id, visible_by, stated_at)
				SELECT NEW.batch_id, %[3]s, NEW.visible_by, %[4]s FROM (SELECT 1) one WHERE %[5]s; END`, table, event, product, now, changed)).Error)
		}
	}
}

type subject struct{ batchID, productID int64 }

// A statement binds the requests that begin after visibleBy, in Unix
// microseconds, unless a doubt had withdrawn it by then.
type statement struct{ visibleBy, withdrawnAt int64 }

type verdict struct {
	broken                  []string
	stated, lagging, onSale int
	// planned counts the answers from a version whose planned price had taken effect.
	planned int

	statements map[subject][]statement
}

// readStatements also finds the times that moved later, which only a doubt may
// do, and only to the ceiling.
func (h *history) readStatements(v *verdict) {
	v.statements = map[subject][]statement{}
	rows, err := h.rig.db.Raw(`SELECT s.batch_id, s.product_id, s.visible_by, s.stated_at, p.doubt <> '' AND s.visible_by = p.ceiling_at
		FROM stated_times s JOIN shelflife_promises p ON p.batch_id = s.batch_id ORDER BY s.id`).Rows()
	testserver.Must(h.t, err)
	defer rows.Close()
	for ; rows.Next(); v.stated++ {
		var of subject
		var visibleBy, statedAt int64
		var doubted bool
		testserver.Must(h.t, rows.Scan(&of.batchID, &of.productID, &visibleBy, &statedAt, &doubted))
		earlier := v.statements[of]
		for i, s := range earlier {
			switch {
			case s.visibleBy >= visibleBy || s.withdrawnAt < statedAt:
			case doubted:
				earlier[i].withdrawnAt = statedAt
			default:
				v.broken = append(v.broken, fmt.Sprintf("batch %d moved the time of product %d later, by %d µs", of.batchID, of.productID, visibleBy-s.visibleBy))
			}
		}
		v.statements[of] = append(earlier, statement{visibleBy: visibleBy, withdrawnAt: math.MaxInt64})
	}
	testserver.Must(h.t, rows.Err())
}

// checkOutdated judges an answer that lacks a batch's change.
func (v *verdict) checkOutdated(a answer, batchID int64) {
	began := a.began.UnixMicro()
	for _, s := range slices.Concat(v.statements[subject{batchID, a.id}], v.statements[subject{batchID, 0}]) {
		if s.visibleBy < began && began < s.withdrawnAt {
			v.broken = append(v.broken, fmt.Sprintf("product %d: version %d was served at %q, %d µs after a time that batch %d stated",
				a.id, a.version, a.price, began-s.visibleBy, batchID))
			return
		}
	}
}

// judge checks each answer against every time stated for a later version, and
// its price against what its own version says for that moment.
func (h *history) judge() (v verdict) {
	h.readStatements(&v)
	past := h.pasts()
	for _, a := range h.answers {
		if a.id >= firstTampered { // whose version numbers say nothing
			if a.price != tamperedPrice {
				v.checkOutdated(a, h.tampered[a.id])
			}
			continue
		}
		v.check(a, past(a.id))
	}
	return v
}

// pasts returns a reader of a product's versions, which asks once for each
// product. An id that was never created has none.
func (h *history) pasts() func(id int64) []batch.PastVersion {
	known := map[int64][]batch.PastVersion{}
	return func(id int64) []batch.PastVersion {
		if _, ok := known[id]; !ok {
			versions, err := h.instances[0].batches.Past(h.t.Context(), id, 1<<20)
			if len(problem.All(err)) == 0 {
				testserver.Must(h.t, err)
			}
			known[id] = versions
		}
		return known[id]
	}
}

func (v *verdict) check(a answer, edits []batch.PastVersion) {
	if int(a.version) > len(edits) {
		v.broken = append(v.broken, fmt.Sprintf("product %d was served at version %d, and has %d", a.id, a.version, len(edits)))
		return
	}
	later := edits[a.version:] // versions count from 1
	if len(later) > 0 && later[0].Since.Before(a.began) {
		v.lagging++
	}
	for _, edit := range later {
		if edit.Since.After(a.began) {
			break
		}
		if edit.Batch.ID == 0 {
			v.broken = append(v.broken, fmt.Sprintf("product %d was there from the start, and was not found", a.id))
		}
		v.checkOutdated(a, edit.Batch.ID)
	}
	if a.version == 0 {
		return
	}
	if _, offer := edits[a.version-1].At(a.ended); offer != nil {
		v.onSale++
	}
	if edit := edits[a.version-1]; edit.RegularAt(a.ended).Price != edit.Price {
		v.planned++
	}
	if want := pricesAround(edits[a.version-1], a.ended); !slices.Contains(want, a.price) {
		v.broken = append(v.broken, fmt.Sprintf("product %d: version %d was served at %q, not %q", a.id, a.version, a.price, want))
	}
}

// pricesAround is what a version may serve at t: one price, or two just at the
// time of a sale or a plan, since instances read the clock a little differently.
func pricesAround(edit batch.PastVersion, t time.Time) (prices []string) {
	const skew = 50 * time.Millisecond
	for _, at := range []time.Time{t, t.Add(skew)} {
		if values, _ := edit.At(at); values.Status == catalog.OnSale {
			prices = append(prices, values.PriceText())
		} else {
			prices = append(prices, "")
		}
	}
	return prices
}
