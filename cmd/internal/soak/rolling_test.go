package soak

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestARollingRestartFailsNoRequest(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(products)
	instances := []*instance{startInstance(t, site, "--drain", "2s"), startInstance(t, site, "--drain", "2s")}
	lb := &balancer{instances: instances}
	lb.check()
	front := httptest.NewServer(&httputil.ReverseProxy{Rewrite: lb.route, Transport: client.Transport})
	defer front.Close()

	workers := newWorkers(t.Context())
	defer workers.stop()
	workers.every(100*time.Millisecond, lb.check)
	var reads, edits atomic.Int64
	want := func(status int, got reply) {
		if got.status != status {
			t.Errorf("a request got %v", got)
		}
	}
	for range 4 {
		workers.every(20*time.Millisecond, func() {
			want(http.StatusOK, call(http.MethodGet, fmt.Sprint(front.URL, "/api/v1/products/", 1+reads.Add(1)%products), nil, ""))
		})
	}
	// Go quietly repeats a GET whose connection closes under it, but never a POST.
	workers.every(50*time.Millisecond, func() {
		edit := change{ids: []int64{1}, price: price(edits.Add(1))}
		want(http.StatusCreated, call(http.MethodPost, front.URL+"/admin/v1/batches", instances[0].admin.Header, edit.request(false)))
	})

	for _, i := range instances {
		i.stop()
		i.start()
		testserver.Eventually(t, "the new process to get customers", func() bool {
			return i.metrics().value(`shelflife_cache_answers_total{tier="redis"}`) > 0
		})
	}
	workers.stop()
	t.Logf("%d reads and %d edits", reads.Load(), edits.Load())
	instances[0].admin.Get("/admin/v1/products/1").Want(http.StatusOK, fmt.Sprintf(`"price":"%d.00"`, edits.Load()))
}

// A balancer takes turns among the instances that passed their last check. It
// has no second try, so any request that an instance drops is a 502.
type balancer struct {
	instances []*instance

	mu    sync.Mutex
	ready []*instance
	turn  int
}

func (b *balancer) check() {
	ready := slices.DeleteFunc(slices.Clone(b.instances), func(i *instance) bool { return !i.ready() })
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ready = ready
}

func (b *balancer) route(request *httputil.ProxyRequest) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.ready) == 0 {
		return // with nowhere to go, the request fails
	}
	b.turn++
	chosen := b.ready[b.turn%len(b.ready)]
	listener := chosen.apiURL
	if strings.HasPrefix(request.In.URL.Path, "/admin/") {
		listener = chosen.consoleURL
	}
	target, _ := url.Parse(listener) // it is one of ours
	request.SetURL(target)
}
