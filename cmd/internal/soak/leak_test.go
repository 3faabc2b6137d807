package soak

import (
	"slices"
	"testing"
)

// gauges are what a leak would raise, and how far each may wander without one.
var gauges = []struct {
	metric string
	slack  float64
}{
	{"go_goroutines", 50}, // an instance has about 25 more while it holds the background jobs
	{"process_open_fds", 20},
	{"go_memstats_next_gc_bytes", 8 << 20}, // about twice the live heap, and free of garbage
}

// gaugeSamples holds the values of each gauge, in order.
type gaugeSamples map[string][]float64

func (g gaugeSamples) sample(i *instance) {
	page := i.metrics()
	for _, gauge := range gauges {
		g[gauge.metric] = append(g[gauge.metric], page.value(gauge.metric))
	}
}

// checkNoLeak compares the last quarter of the run with the second. In the
// first, pools and caches are still filling.
func (g gaugeSamples) checkNoLeak(t *testing.T) {
	median := func(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }
	for _, gauge := range gauges {
		samples := g[gauge.metric]
		var quarters [4]float64
		for q := range quarters {
			quarters[q] = median(samples[q*len(samples)/4 : (q+1)*len(samples)/4])
		}
		t.Logf("%s, the median of each quarter: %.0f", gauge.metric, quarters)
		if quarters[1] == 0 || quarters[3] > quarters[1]+gauge.slack {
			t.Errorf("%s went from %.0f to %.0f", gauge.metric, quarters[1], quarters[3])
		}
	}
}
