package metrics

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// latencyBuckets span a hit in memory to a query that times out, in seconds.
var latencyBuckets = []float64{.00005, .0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5}

type requestMetrics struct {
	requests        *prometheus.CounterVec
	customerLatency prometheus.Histogram
	customerErrors  *atomic.Int64
	// customerCounters lists the few counters that customers have raised. It
	// spares each hit the hashing and locking of a lookup by labels.
	customerCounters *atomic.Pointer[routeCounter]
}

type routeCounter struct {
	prometheus.Counter
	route  string
	status int
	next   *routeCounter
}

func newRequestMetrics(factory promauto.Factory) requestMetrics {
	return requestMetrics{
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "shelflife_http_requests_total",
			Help: "Requests answered, by listener, route template and status code.",
		}, []string{"listener", "route", "code"}),
		customerLatency: factory.NewHistogram(prometheus.HistogramOpts{
			Name:    "shelflife_api_request_duration_seconds",
			Help:    "Time taken to answer customers.",
			Buckets: latencyBuckets,
		}),
		customerErrors:   new(atomic.Int64),
		customerCounters: new(atomic.Pointer[routeCounter]),
	}
}

// CustomerRequest counts an answer on the customers' listener.
func (m *requestMetrics) CustomerRequest(route string, status int, took time.Duration) {
	m.customerCounter(route, status).Inc()
	if !strings.HasPrefix(route, "/api/") {
		return // health checks are not customers
	}
	m.customerLatency.Observe(took.Seconds())
	if status >= http.StatusInternalServerError {
		m.customerErrors.Add(1)
	}
}

// ConsoleRequest counts an answer on the console's listener.
func (m *requestMetrics) ConsoleRequest(route string, status int, _ time.Duration) {
	m.counter("console", route, status).Inc()
}

func (m *requestMetrics) customerCounter(route string, status int) prometheus.Counter {
	first := m.customerCounters.Load()
	for known := first; known != nil; known = known.next {
		if known.status == status && known.route == route {
			return known.Counter
		}
	}
	counter := m.counter("api", route, status)
	m.customerCounters.CompareAndSwap(first, &routeCounter{counter, route, status, first}) // or the next request adds it
	return counter
}

func (m *requestMetrics) counter(listener, route string, status int) prometheus.Counter {
	return m.requests.WithLabelValues(listener, cmp.Or(route, "unmatched"), strconv.Itoa(status))
}
