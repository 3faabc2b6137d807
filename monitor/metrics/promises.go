package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Promises are the metrics of visible_by.
type Promises struct {
	late    prometheus.Counter
	pending prometheus.Gauge
}

// NewPromises registers them.
func NewPromises(registry prometheus.Registerer) *Promises {
	with := promauto.With(registry)
	return &Promises{
		late: with.NewCounter(prometheus.CounterOpts{
			Name: "shelflife_promises_late_total", Help: "Products whose older entry was still cached at their visible_by.",
		}),
		pending: with.NewGauge(prometheus.GaugeOpts{
			Name: "shelflife_promises_pending", Help: "Edited products that are not yet confirmed visible. Every instance reports the same number.",
		}),
	}
}

// Late counts broken promises.
func (p *Promises) Late(products int) { p.late.Add(float64(products)) }

// SetPending sets how many promises await confirmation.
func (p *Promises) SetPending(products int) { p.pending.Set(float64(products)) }

// WatchSettings adds a gauge that calls stale at each scrape.
func WatchSettings(registry prometheus.Registerer, stale func() bool) {
	gauge(promauto.With(registry), "shelflife_settings_stale", "1 while the settings cannot be read, and entries are given a TTL of 1 s.",
		func() float64 { return map[bool]float64{true: 1}[stale()] })
}
