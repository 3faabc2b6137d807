package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"github.com/shelflife/shelflife/cachesvc"
)

// Totals are the counts since the instance started.
type Totals struct {
	// Requests and Errors are customers' requests, and their 5xx answers.
	Requests, Errors int64
	Answers          [cachesvc.Tiers]int64
	// Reads are the cache's queries, and ReadProducts what they asked for.
	Reads, ReadProducts int64
	LatencySeconds      float64
	// within counts the requests answered within each of latencyBuckets.
	within []int64
}

// Totals reads the counts.
func (m *Metrics) Totals() Totals {
	latency := read(m.customerLatency).GetHistogram()
	totals := Totals{
		Requests:       int64(latency.GetSampleCount()),
		Errors:         m.customerErrors.Load(),
		Reads:          count(m.reads),
		ReadProducts:   count(m.readProducts),
		LatencySeconds: latency.GetSampleSum(),
	}
	for tier, answers := range m.answers {
		totals.Answers[tier] = count(answers)
	}
	for _, bucket := range latency.GetBucket() {
		totals.within = append(totals.within, int64(bucket.GetCumulativeCount()))
	}
	return totals
}

// Pool returns how many database connections are in use, and how many may be.
func (m *Metrics) Pool() (inUse, limit int) {
	stats := m.pool.Stats()
	return stats.InUse, stats.MaxOpenConnections
}

// QuantileSince estimates, in seconds, the latency that the share q of the
// requests since earlier stayed within. Like Prometheus, it assumes that they
// spread evenly over a bucket.
func (t Totals) QuantileSince(earlier Totals, q float64) float64 {
	rank := q * float64(t.Requests-earlier.Requests)
	if rank == 0 {
		return 0
	}
	var lower, below float64
	for i, upper := range latencyBuckets {
		within := float64(t.within[i] - earlier.within[i])
		if within >= rank {
			return lower + (upper-lower)*(rank-below)/(within-below)
		}
		lower, below = upper, within
	}
	return lower
}

func count(counter prometheus.Counter) int64 {
	return int64(read(counter).GetCounter().GetValue())
}

func read(metric prometheus.Metric) *dto.Metric {
	var value dto.Metric
	_ = metric.Write(&value) // counters and histograms always can
	return &value
}
