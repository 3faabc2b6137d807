package app

import (
	"context"
	"time"

	"github.com/shelflife/shelflife/monitor/metrics"
	"github.com/shelflife/shelflife/monitor/samples"
)

type monitorPart struct {
	metrics *metrics.Metrics
	samples *samples.Store
}

func (a *App) startMonitor(context.Context) error {
	a.metrics = metrics.New(a.db.Pool())
	a.samples = samples.NewStore(a.db)
	recorder := samples.NewRecorder(a.samples, a.metrics)
	a.background(recorder.Measure)
	a.background(a.every(time.Second, "store chart samples", recorder.Flush))
	a.retain("chart samples", a.config.KeepSamples, a.samples.Prune)
	return nil
}
