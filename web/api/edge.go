package api

import (
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/settings"
)

// keep works out how long a shared cache may keep one answer. The zero keep allows nothing.
type keep struct {
	settings.Edge
	began, filterScanned time.Time
	// until is when the shared cache must have stopped serving the answer.
	until   time.Time
	noStore bool
}

// beginKeep comes before the read, since the promise counts from a request's start.
func (h handlers) beginKeep() (k keep) {
	if h.edge != nil {
		k.Edge = h.edge()
	}
	if k.TTL > 0 {
		k.began, k.filterScanned = time.Now(), h.cache.FilterScanned()
		k.until = k.began.Add(k.TTL + settings.EdgeMargin)
	}
	return k
}

// limitBy ends the keeping with the life of one product's entry, so that the
// ceiling stays as it is, and at its next switch after now, on the sales' clock.
func (k *keep) limitBy(answer cachesvc.Answer[*detail.Product], now time.Time) {
	switch {
	case k.TTL == 0:
		return
	case answer.Tier == cachesvc.TierFilter && k.filterScanned.IsZero():
		k.never() // the filter's first scan ended during this request
	case answer.Tier == cachesvc.TierFilter:
		k.endBy(k.filterScanned.Add(k.ShortestTTL))
	case answer.Expires.IsZero():
		k.endBy(k.began.Add(k.ShortestTTL))
	default:
		k.endBy(answer.Expires)
	}
	if !answer.Found {
		return
	}
	// Counting from began, which came before now, errs on the early side.
	if next := answer.Value.NextSwitch(now); !next.IsZero() {
		k.endBy(k.began.Add(next.Sub(now)))
	}
}

// never forbids keeping the answer.
func (k *keep) never() { *k = keep{} }

func (k *keep) endBy(t time.Time) {
	if t.Before(k.until) {
		k.until = t
	}
}

// seconds is the answer's s-maxage, or 0 if it may not be kept.
func (k *keep) seconds() int {
	if k.TTL == 0 {
		return 0
	}
	return max(int((time.Until(k.until)-settings.EdgeOverrun)/time.Second), 0)
}

// keptControl leaves browsers to ask each time, and forbids the stale answers
// that Varnish gives by default, as do some CDNs when the origin fails.
func keptControl(seconds int) []string {
	return []string{"public, max-age=0, s-maxage=" + strconv.Itoa(seconds) + ", must-revalidate, stale-while-revalidate=0, stale-if-error=0"}
}

// keptETag gives an answer that may be kept a tag of its own, so that its 304
// always has an s-maxage. On a 304 that has none, as near a sale's start or from
// an instance with no edge TTL, nginx renews its copy for the former s-maxage.
func keptETag(etag string) string { return strings.TrimSuffix(etag, `"`) + `.e"` }

// allowKeepingProblem overrides the no-store of the problem that is to be written.
func allowKeepingProblem(c echo.Context, seconds int) {
	if seconds > 0 {
		c.Response().Before(func() { c.Response().Header()["Cache-Control"] = keptControl(seconds) })
	}
}
