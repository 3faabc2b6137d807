package load

import (
	"math"
	"slices"
	"time"
)

// Sample is one request.
type Sample struct {
	// Due is counted from the start of the run.
	Due, Took time.Duration
	// Served is false if the request was given up, or the server failed it.
	Served bool
	Missed bool
	ByEdge bool
}

// Run is the requests of a stretch of time.
type Run struct {
	Began   time.Time
	Length  time.Duration
	Samples []Sample
}

// Between keeps the requests that fell due in a part of the run.
func (r Run) Between(from, to time.Duration) Run {
	part := Run{Began: r.Began.Add(from), Length: to - from}
	for _, s := range r.Samples {
		if from <= s.Due && s.Due < to {
			s.Due -= from
			part.Samples = append(part.Samples, s)
		}
	}
	return part
}

// Summary describes the requests that were served. With none, all but the
// counts are NaN.
type Summary struct {
	Served, Missed int
	PerSecond      float64
	HitPercent     float64
	// Answered is the share of all requests that were served, and ByEdge that of those which nginx served.
	Answered, ByEdge float64
	// Latencies, in milliseconds.
	Mean, P50, P99, P999 float64
}

// Summary sums the run up.
func (r Run) Summary() Summary {
	var (
		s         Summary
		latencies []float64
		total     float64
	)
	for _, sample := range r.Samples {
		if !sample.Served {
			continue
		}
		ms := sample.Took.Seconds() * 1000
		latencies, total = append(latencies, ms), total+ms
		if s.Served++; sample.Missed {
			s.Missed++
		}
		if sample.ByEdge {
			s.ByEdge++
		}
	}
	slices.Sort(latencies)
	served := float64(s.Served)
	s.PerSecond, s.HitPercent = served/r.Length.Seconds(), 100*float64(s.Served-s.Missed)/served
	s.Answered, s.ByEdge = served/float64(len(r.Samples)), s.ByEdge/served
	s.Mean, s.P50, s.P99, s.P999 = total/served, Quantile(latencies, .5), Quantile(latencies, .99), Quantile(latencies, .999)
	return s
}

// Quantile is the least of the sorted values that has a share q of them at or
// below it, or NaN if there are none.
func Quantile(sorted []float64, q float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	return sorted[max(int(math.Ceil(q*float64(len(sorted))))-1, 0)]
}
