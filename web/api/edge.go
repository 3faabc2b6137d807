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

// freshness works out how long a shared cache may keep one answer. Its zero value allows nothing.
type freshness struct {
	settings.Edge
	began, filterScanned time.Time
	// until is when the shared cache must have stopped serving the answer.
	until   time.Time
	noStore bool
}

// startFreshness comes before the read, since the promise counts from a request's start.
func (h handlers) startFreshness() (f freshness) {
	if h.edge != nil {
		f.Edge = h.edge()
	}
	if f.TTL > 0 {
		f.began, f.filterScanned = time.Now(), h.cache.FilterScanned()
		f.until = f.began.Add(f.TTL + settings.EdgeMargin)
	}
	return f
}

// limitBy shortens the freshness to the life of a product's entry, so that the ceiling
// stays as it is, and to the product's next switch. now is on the database's clock.
func (f *freshness) limitBy(answer cachesvc.Answer[*detail.Product], now time.Time) {
	switch {
	case f.TTL == 0:
		return
	case answer.Tier == cachesvc.TierFilter && f.filterScanned.IsZero():
		*f = freshness{} // the filter's first scan ended during this request
	case answer.Tier == cachesvc.TierFilter:
		f.endBy(f.filterScanned.Add(f.ShortestTTL))
	case answer.Expires.IsZero():
		f.endBy(f.began.Add(f.ShortestTTL))
	default:
		f.endBy(answer.Expires)
	}
	if !answer.Found {
		return
	}
	// Counting from began, which came before now, errs on the early side.
	if next := answer.Value.NextSwitch(now); !next.IsZero() {
		f.endBy(f.began.Add(next.Sub(now)))
	}
}

func (f *freshness) endBy(t time.Time) {
	if t.Before(f.until) {
		f.until = t
	}
}

// seconds is the answer's s-maxage, or 0 if it may not be kept.
func (f *freshness) seconds() int {
	if f.TTL == 0 {
		return 0
	}
	return max(int((time.Until(f.until)-settings.EdgeOverrun)/time.Second), 0)
}

// sharedCacheControl leaves browsers to ask each time, and forbids the stale answers
// that Varnish gives by default, as do some CDNs when the origin fails.
func sharedCacheControl(seconds int) []string {
	return []string{"public, max-age=0, s-maxage=" + strconv.Itoa(seconds) + ", must-revalidate, stale-while-revalidate=0, stale-if-error=0"}
}

// sharedETag gives an answer that may be kept a tag of its own, so that its 304
// always has an s-maxage. On a 304 that has none, as near a sale's start or from
// an instance with no edge TTL, nginx renews its copy for the former s-maxage.
func sharedETag(etag string) string { return strings.TrimSuffix(etag, `"`) + `.e"` }

// allowCachingProblem overrides the no-store of the problem that is to be written.
func allowCachingProblem(c echo.Context, seconds int) {
	if seconds > 0 {
		c.Response().Before(func() { c.Response().Header()["Cache-Control"] = sharedCacheControl(seconds) })
	}
}
