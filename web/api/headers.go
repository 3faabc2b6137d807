package api

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/cachesvc"
)

// Headers are assigned under their canonical names, and constant values are
// shared, because Header.Set would allocate for each on every hit.
var (
	contentType = []string{"application/json"}
	// no-cache makes every cache downstream ask first. edge.go has the exception.
	cacheControl = []string{"no-cache"}
)

// cacheStatuses follow RFC 9211.
var cacheStatuses = [cachesvc.Tiers]string{
	cachesvc.TierLocal:    "Shelflife; hit; detail=local",
	cachesvc.TierFilter:   "Shelflife; hit; detail=filter",
	cachesvc.TierRedis:    "Shelflife; hit; detail=redis",
	cachesvc.TierDatabase: "Shelflife; fwd=miss",
}

// setCacheStatus says where an answer came from and, if it has an entry in
// Redis, how many seconds that has left.
func setCacheStatus(c echo.Context, tier cachesvc.Tier, expires time.Time) {
	status := append(make([]byte, 0, 64), cacheStatuses[tier]...)
	if !expires.IsZero() {
		if tier == cachesvc.TierDatabase {
			status = append(status, "; stored"...)
		}
		status = strconv.AppendInt(append(status, "; ttl="...), int64(time.Until(expires)/time.Second), 10)
	}
	c.Response().Header()["Cache-Status"] = []string{string(status)}
}

// shortBody fits in net/http's buffer, which then states its length for less than a header costs here.
const shortBody = 2000

// writeHeader answers 200, or 304 if the client has this body already, and
// reports whether the body is wanted.
func writeHeader(c echo.Context, etag string, length int, fresh *freshness) (wanted bool) {
	header, control := c.Response().Header(), cacheControl
	if seconds := fresh.seconds(); seconds > 0 {
		etag, control = sharedETag(etag), sharedCacheControl(seconds)
	} else if fresh.noStore {
		control = noStore
	}
	header["Etag"] = []string{etag}
	header["Cache-Control"] = control
	// An ETag holds quotes only at its ends, so this finds it in a list, weak or strong.
	matches := func(tags string) bool { return tags == "*" || strings.Contains(tags, etag) }
	if slices.ContainsFunc(c.Request().Header["If-None-Match"], matches) {
		c.Response().WriteHeader(http.StatusNotModified)
		return false
	}
	header["Content-Type"] = contentType
	wanted = c.Request().Method != http.MethodHead
	if !wanted || length > shortBody {
		header["Content-Length"] = []string{strconv.Itoa(length)}
	}
	c.Response().WriteHeader(http.StatusOK)
	return wanted
}
