package admin

import (
	"context"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/problem"
)

const (
	maxWait = time.Minute
	// maxWaiters bounds the requests with ?wait= that one instance holds.
	maxWaiters = 100
)

// waits bounds the requests that wait, and ends them at shutdown.
type waits struct {
	slots   chan struct{}
	serving context.Context //nolint:containedctx // ends with EndWaits
	stop    context.CancelFunc
}

func newWaits() *waits {
	w := &waits{slots: make(chan struct{}, maxWaiters)}
	w.serving, w.stop = context.WithCancel(context.Background())
	return w
}

// EndWaits makes requests with ?wait= answer as if their time were up, from now
// on. Call it before shutting the server down.
func (r *Router) EndWaits() { r.waits.stop() }

// startWait returns a context that ends when the request's ?wait= does, which
// without one is at once. The caller must call done.
func (r *Router) startWait(c echo.Context) (_ context.Context, done func(), err error) {
	var wait time.Duration
	if text := c.QueryParam("wait"); text != "" {
		if wait, err = time.ParseDuration(text); err != nil || wait < 0 || wait > maxWait {
			return nil, nil, problem.Malformed("bad_wait", "The wait must be from 0s to 60s, such as 30s.").On("wait")
		}
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), wait)
	if wait == 0 {
		return ctx, cancel, nil
	}
	select {
	case r.waits.slots <- struct{}{}:
	default:
		cancel()
		c.Response().Header().Set("Retry-After", "1")
		return nil, nil, problem.TooMany("too_many_waiters", "This instance has %s waiting requests already. Try again shortly, or without wait.", strconv.Itoa(maxWaiters))
	}
	detach := context.AfterFunc(r.waits.serving, cancel)
	return ctx, func() {
		detach()
		cancel()
		<-r.waits.slots
	}, nil
}
