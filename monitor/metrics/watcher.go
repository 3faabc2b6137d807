package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/shelflife/shelflife/monitor/watch"
)

// Watcher reports what a watcher finds, and how well it sees.
type Watcher struct {
	events *prometheus.CounterVec
}

// NewWatcher registers the watcher's metrics.
func NewWatcher(registry prometheus.Registerer, watcher *watch.Watcher) *Watcher {
	registry.MustRegister(coverageCollector{
		watcher: watcher,
		provedAt: prometheus.NewDesc("shelflife_watcher_last_proof_timestamp_seconds",
			"When the watcher last proved that a primary's events reach it; 0 if never.", []string{"node"}, nil),
		blind: prometheus.NewDesc("shelflife_watcher_blind",
			"1 while the watcher cannot see a primary.", []string{"node"}, nil),
	})
	w := &Watcher{events: promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
		Name: "shelflife_watcher_events_total",
		Help: "Keys hit, flushes, refused attempts and ended blind periods. Every instance counts the same ones.",
	}, []string{"kind"})}
	// A series that first appears at 1 shows no increase.
	for _, kind := range []watch.Kind{watch.Delete, watch.Flush, watch.Tamper, watch.Blocked, watch.Eviction, watch.Blind} {
		w.events.WithLabelValues(string(kind))
	}
	return w
}

// Count records a finding.
func (w *Watcher) Count(f watch.Finding) {
	if f.Kind != watch.Blind || !f.Until.IsZero() {
		w.events.WithLabelValues(string(f.Kind)).Add(float64(f.Count))
	}
}

// coverageCollector asks at each scrape, so that a demoted primary's series end.
type coverageCollector struct {
	watcher         *watch.Watcher
	provedAt, blind *prometheus.Desc
}

func (c coverageCollector) Describe(descs chan<- *prometheus.Desc) {
	descs <- c.provedAt
	descs <- c.blind
}

func (c coverageCollector) Collect(metrics chan<- prometheus.Metric) {
	for _, node := range c.watcher.Status() {
		var blind float64
		if node.Blind != nil {
			blind = 1
		}
		metrics <- prometheus.MustNewConstMetric(c.blind, prometheus.GaugeValue, blind, node.Node)
		metrics <- prometheus.MustNewConstMetric(c.provedAt, prometheus.GaugeValue, float64(max(node.ProvedAt.UnixMilli(), 0))/1000, node.Node)
	}
}
