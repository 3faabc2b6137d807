// Package metrics counts what an instance does, for Prometheus and for the
// console's charts. No label ever holds a product, a key or a path.
package metrics

import (
	"database/sql"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics is one instance's metrics.
type Metrics struct {
	// Registry is where other parts add their own, named shelflife_*.
	Registry *prometheus.Registry

	pool *sql.DB
	requestMetrics
	cacheMetrics
}

// New returns Metrics that also report on the Go runtime and the database's pool.
func New(pool *sql.DB) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	registerPool(factory, pool)
	return &Metrics{
		Registry:       registry,
		pool:           pool,
		requestMetrics: newRequestMetrics(factory),
		cacheMetrics:   newCacheMetrics(factory),
	}
}

// Handler serves the metrics to Prometheus.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.Registry, promhttp.HandlerOpts{})
}

func registerPool(factory promauto.Factory, pool *sql.DB) {
	gauge(factory, "shelflife_database_connections_in_use", "Database connections that are in use.",
		func() float64 { return float64(pool.Stats().InUse) })
	gauge(factory, "shelflife_database_connections_limit", "The most database connections that this instance opens.",
		func() float64 { return float64(pool.Stats().MaxOpenConnections) })
	factory.NewCounterFunc(prometheus.CounterOpts{
		Name: "shelflife_database_connection_wait_seconds_total",
		Help: "Time spent waiting for a free database connection.",
	}, func() float64 { return pool.Stats().WaitDuration.Seconds() })
}

func gauge(factory promauto.Factory, name, help string, read func() float64) {
	factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
}
