package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

// Incidents counts incidents and messages, with or without a database.
type Incidents struct {
	factory    promauto.Factory
	opened     *prometheus.CounterVec
	deliveries *prometheus.CounterVec
}

// NewIncidents registers the counters. Each series starts at zero, so that
// increase() sees its first step.
func NewIncidents(registry prometheus.Registerer) *Incidents {
	factory := promauto.With(registry)
	m := &Incidents{
		factory: factory,
		opened: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "shelflife_incidents_total", Help: "Incidents that this instance opened. Sum them over instances.",
		}, []string{"kind"}),
		deliveries: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "shelflife_deliveries_total", Help: "Attempts to send a message, by kind of channel.",
		}, []string{"kind", "result"}),
	}
	for _, kind := range incident.Kinds() {
		m.opened.WithLabelValues(string(kind))
	}
	for _, kind := range notify.Kinds() {
		m.deliveries.WithLabelValues(string(kind), "delivered")
		m.deliveries.WithLabelValues(string(kind), "failed")
	}
	return m
}

// Opened is for incident.Config.OnOpened.
func (m *Incidents) Opened(opened incident.Incident) {
	m.opened.WithLabelValues(string(opened.Kind)).Inc()
}

// Delivered is for incident.Config.OnDelivery.
func (m *Incidents) Delivered(kind notify.Kind, err error) {
	result := "delivered"
	if err != nil {
		result = "failed"
	}
	m.deliveries.WithLabelValues(string(kind), result).Inc()
}

// Watch adds a gauge of the incidents that desk knows to be unresolved.
func (m *Incidents) Watch(desk *incident.Desk) {
	gauge := func(kind incident.Kind, severity incident.Severity) {
		m.factory.NewGaugeFunc(prometheus.GaugeOpts{
			Name:        "shelflife_incidents_open",
			Help:        "Unresolved incidents. Every instance reports the same ones.",
			ConstLabels: prometheus.Labels{"kind": string(kind), "severity": string(severity)},
		}, func() (count float64) {
			for _, active := range desk.Active() {
				if active.Kind == kind && active.Severity() == severity {
					count++
				}
			}
			return count
		})
	}
	for _, kind := range incident.Kinds() {
		gauge(kind, kind.Severity())
	}
	gauge(incident.Unavailable, incident.Warning)
}
