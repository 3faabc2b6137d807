package load

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	openConnections = 256
	// patience is how long a request waits for a free connection. Giving up
	// keeps a server that cannot hold the rate from prolonging the run.
	patience = time.Second
)

// Open is an open loop: requests fall due at a steady rate, however the server
// does. Each is timed from when it was due, so a stall is charged to all the
// requests that it holds up.
type Open struct {
	Rate int
	For  time.Duration
	// Next and Seen are called concurrently.
	Next func() int64
	// Seen, if set, is shown each product served, and when it was asked for.
	Seen func(id int64, asked time.Time, body []byte)
	// Meanwhile, if set, runs beside the load. An error from it ends the run.
	Meanwhile func(began time.Time) error
}

// Run returns a sample for every request that fell due, in order.
func (l Open) Run(ctx context.Context, addr string) (Run, error) {
	conns, closeAll, err := dial(addr, openConnections, l.For)
	if err != nil {
		return Run{}, err
	}
	defer closeAll()
	group, ctx := errgroup.WithContext(ctx)
	defer context.AfterFunc(ctx, closeAll)()

	run := Run{Samples: make([]Sample, int(l.For.Seconds()*float64(l.Rate))), Length: l.For, Began: time.Now()}
	var taken atomic.Int64
	for _, c := range conns {
		group.Go(func() (err error) {
			for i := taken.Add(1) - 1; i < int64(len(run.Samples)) && err == nil; i = taken.Add(1) - 1 {
				run.Samples[i], err = l.ask(c, run.Began, time.Duration(i)*time.Second/time.Duration(l.Rate))
			}
			return err
		})
	}
	if l.Meanwhile != nil {
		group.Go(func() error { return l.Meanwhile(run.Began) })
	}
	return run, group.Wait()
}

func (l Open) ask(c *conn, began time.Time, due time.Duration) (Sample, error) {
	time.Sleep(due - time.Since(began))
	id, asked := l.Next(), time.Now()
	if asked.Sub(began)-due > patience {
		return Sample{Due: due}, nil
	}
	a, err := c.get(id)
	if err != nil {
		return Sample{}, fmt.Errorf("product %d: %w", id, err)
	}
	took := time.Since(began) - due
	if l.Seen != nil && a.status == http.StatusOK {
		l.Seen(id, asked, a.body)
	}
	return Sample{Due: due, Took: took, Served: a.status < http.StatusInternalServerError, Missed: a.missed, ByEdge: a.byEdge}, nil
}
