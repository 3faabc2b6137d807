package soak

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var client = &http.Client{Timeout: testserver.Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 16}}

// unanswered is the status of a request that got no whole answer.
const unanswered = 0

// A reply is what came of a request. For one that went unanswered, body says why.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func (r reply) String() string { return fmt.Sprintf("%d %.300s", r.status, r.body) }

// call is for requests that may fail without failing the test.
func call(method, url string, header http.Header, body string) reply {
	failure := func(err error) reply { return reply{status: unanswered, body: []byte(err.Error())} }
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return failure(err)
	}
	maps.Copy(request.Header, header)
	response, err := client.Do(request)
	if err != nil {
		return failure(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return failure(err)
	}
	return reply{response.StatusCode, response.Header, content}
}

// workers are goroutines that each repeat one thing.
type workers struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func newWorkers(ctx context.Context) *workers {
	ctx, cancel := context.WithCancel(ctx)
	return &workers{ctx: ctx, cancel: cancel}
}

// every adds a worker that acts at most once an interval, so the load is bounded.
func (w *workers) every(interval time.Duration, act func()) {
	w.running.Go(func() {
		for tick := time.Tick(interval); w.ctx.Err() == nil; {
			act()
			select {
			case <-tick:
			case <-w.ctx.Done():
			}
		}
	})
}

// stop lets each worker finish what it is doing.
func (w *workers) stop() {
	w.cancel()
	w.running.Wait()
}
