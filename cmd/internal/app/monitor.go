package app

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/monitor/metrics"
	"github.com/shelflife/shelflife/monitor/samples"
)

// monitoring is what an instance counts, for Prometheus and for the console's charts.
type monitoring struct {
	metrics *metrics.Metrics
	samples *samples.Store
}

func startMonitoring(life *lifecycle, keep RetentionFlags, db *database.DB) monitoring {
	m := monitoring{metrics: metrics.New(db.Pool()), samples: samples.NewStore(db)}
	m.metrics.Registry.MustRegister(life.loops)

	recorder := samples.NewRecorder(m.samples, m.metrics)
	life.background(recorder.Measure)
	life.repeat(loop.Loop{Name: "store_samples", Every: time.Second, Timeout: 5 * time.Second}, recorder.Flush)
	retain(life, db, "samples", keep.KeepSamples, m.samples.Prune)
	return m
}

// loopMetrics has a series for each loop while it runs, so that a job which has
// moved to another instance does not look stuck here.
type loopMetrics struct {
	*prometheus.GaugeVec
}

func newLoopMetrics() loopMetrics {
	return loopMetrics{prometheus.NewGaugeVec(prometheus.GaugeOpts{
		Name: "shelflife_loop_last_success_timestamp_seconds",
		Help: "When a round of background work last succeeded on this instance, or 0 if none has yet.",
	}, []string{"loop"})}
}

func (m loopMetrics) Started(name string)   { m.WithLabelValues(name) }
func (m loopMetrics) Succeeded(name string) { m.WithLabelValues(name).SetToCurrentTime() }
func (m loopMetrics) Stopped(name string)   { m.DeleteLabelValues(name) }
