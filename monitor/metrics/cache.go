package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/shelflife/shelflife/cachesvc"
)

// cacheMetrics is a cachesvc.Observer.
type cacheMetrics struct {
	answers      [cachesvc.Tiers]prometheus.Counter
	failures     prometheus.Counter
	events       *prometheus.CounterVec
	reads        prometheus.Counter
	readErrors   prometheus.Counter
	readProducts prometheus.Counter
	readTime     prometheus.Histogram
}

func newCacheMetrics(factory promauto.Factory) cacheMetrics {
	counter := func(name, help string) prometheus.Counter {
		return factory.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	m := cacheMetrics{
		failures:     counter("shelflife_cache_failures_total", "Lookups that the database failed, or that were refused to protect it."),
		reads:        counter("shelflife_database_reads_total", "Queries that the cache sent to the database."),
		readErrors:   counter("shelflife_database_read_errors_total", "Queries of the cache that failed or timed out."),
		readProducts: counter("shelflife_database_read_products_total", "Products that the cache's queries asked for."),
		readTime: factory.NewHistogram(prometheus.HistogramOpts{
			Name:    "shelflife_database_read_duration_seconds",
			Help:    "Time taken by the cache's queries.",
			Buckets: latencyBuckets,
		}),
		events: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "shelflife_cache_events_total",
			Help: "Fills, refreshes, fenced writes, Redis errors and the like, by key.",
		}, []string{"event"}),
	}
	answers := factory.NewCounterVec(prometheus.CounterOpts{
		Name: "shelflife_cache_answers_total",
		Help: "Products looked up, by the tier that answered. Every tier but database is a hit.",
	}, []string{"tier"})
	for tier := range m.answers {
		m.answers[tier] = answers.WithLabelValues(cachesvc.Tier(tier).String())
	}
	m.events.WithLabelValues(string(cachesvc.EventStale)) // an alert must see it rise from 0
	return m
}

func (m *cacheMetrics) Answered(tier cachesvc.Tier) { m.answers[tier].Inc() }

func (m *cacheMetrics) Failed(error) { m.failures.Inc() }

func (m *cacheMetrics) Happened(event cachesvc.Event) { m.events.WithLabelValues(string(event)).Inc() }

func (m *cacheMetrics) Loaded(ids int, took time.Duration, err error) {
	m.reads.Inc()
	m.readProducts.Add(float64(ids))
	m.readTime.Observe(took.Seconds())
	if err != nil {
		m.readErrors.Inc()
	}
}

// WatchCache adds gauges that read the cache's status at each scrape.
func (m *Metrics) WatchCache(status func() cachesvc.Status) {
	factory := promauto.With(m.Registry)
	flag := map[bool]float64{true: 1}
	gauge(factory, "shelflife_redis_breaker_open", "1 while reads go round Redis.",
		func() float64 { return flag[status().RedisDown] })
	gauge(factory, "shelflife_database_breaker_open", "1 while misses are refused.",
		func() float64 { return flag[status().DatabaseDown] })
	gauge(factory, "shelflife_cache_filter_active", "1 while the Bloom filter may refuse ids.",
		func() float64 { return flag[status().FilterActive] })
	gauge(factory, "shelflife_cache_copies_last", "1 while the change log is current, so that local copies may outlast the local lag.",
		func() float64 { return flag[status().CopiesLast] })
	gauge(factory, "shelflife_cache_queued_products", "Products that are waiting for a query.",
		func() float64 { return float64(status().Queued) })
	gauge(factory, "shelflife_cache_local_bytes", "Memory held by local copies.",
		func() float64 { return float64(status().LocalBytes) })
}
