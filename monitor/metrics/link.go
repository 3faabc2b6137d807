package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/shelflife/shelflife/catalog/link"
)

// WatchLink adds gauges that call status at each scrape. They are zero without a link.
func WatchLink(registry prometheus.Registerer, status func() *link.Status) {
	with, one := promauto.With(registry), map[bool]float64{true: 1}
	gauge(with, "shelflife_link_failing", "1 while the link cannot use the shop's database.",
		func() float64 { return one[status().Failing() != nil] })
	gauge(with, "shelflife_link_paused", "1 while the link is paused.",
		func() float64 { return one[status().PausedBy != ""] })
	gauge(with, "shelflife_link_last_read_timestamp_seconds", "When the link last read the shop's table.",
		func() float64 { return float64(max(status().ReadAt.Unix(), 0)) })
	gauge(with, "shelflife_link_backlog_products", "Products that wait to be written back.",
		func() float64 { return float64(status().Backlog) })
	gauge(with, "shelflife_link_backlog_age_seconds", "How long the oldest of them has waited.", func() float64 {
		s := status()
		return one[s.Backlog > 0] * s.At.Sub(s.BacklogSince).Seconds()
	})
	for _, kind := range []link.Kind{link.Refused, link.Suspect, link.Absent, link.Outside, link.Unwritten} {
		with.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "shelflife_link_unsettled_rows", Help: "Rows that the link could not settle by itself.", ConstLabels: prometheus.Labels{"kind": string(kind)},
		}, func() float64 { return float64(status().Notes[kind]) })
	}
}
