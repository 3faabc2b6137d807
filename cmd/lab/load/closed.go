package load

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// Closed is a closed loop: each connection asks again as soon as it has its
// answer, so the server sets the rate.
type Closed struct {
	Connections int
	// The run ends after For, or when Next returns 0.
	For time.Duration
	// Next is called concurrently.
	Next func() int64
	// MayFail takes a 503 for a request that was not served.
	MayFail bool
}

// Run fails on any other answer than 200, which would be cheaper than the real work.
func (l Closed) Run(ctx context.Context, addr string) (Run, error) {
	conns, closeAll, err := dial(addr, l.Connections, l.For)
	if err != nil {
		return Run{}, err
	}
	defer closeAll()
	group, ctx := errgroup.WithContext(ctx)
	defer context.AfterFunc(ctx, closeAll)()

	samples := make([][]Sample, len(conns))
	began := time.Now()
	for i, c := range conns {
		group.Go(func() (err error) {
			samples[i], err = l.ask(c, began)
			return err
		})
	}
	err = group.Wait()
	length := time.Since(began)
	return Run{Began: began, Length: length, Samples: slices.Concat(samples...)}, err
}

func (l Closed) ask(c *conn, began time.Time) (samples []Sample, err error) {
	for due := time.Since(began); due < l.For; {
		id := l.Next()
		if id == 0 {
			break
		}
		a, err := c.get(id)
		refused := l.MayFail && a.status == http.StatusServiceUnavailable
		if err == nil && a.status != http.StatusOK && !refused {
			err = fmt.Errorf("status %d: %s", a.status, a.body)
		}
		if err != nil {
			return nil, fmt.Errorf("product %d: %w", id, err)
		}
		now := time.Since(began)
		samples, due = append(samples, Sample{Due: due, Took: now - due, Served: !refused, Missed: a.missed}), now
	}
	return samples, nil
}
