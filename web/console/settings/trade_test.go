package settings

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/settings"
)

func TestReadsEstimate(t *testing.T) {
	current, halved := settings.Lifetimes{TTL: 100 * time.Second}, settings.Lifetimes{TTL: 50 * time.Second}
	for name, c := range map[string]struct {
		traffic
		want float64
	}{
		"hot products are read twice as often":  {traffic{requests: 1e5, reads: 10, hot: slices.Repeat([]float64{100}, 1000)}, 20},
		"so are those that the table misses":    {traffic{requests: 1e6, reads: 100}, 200},
		"products asked for once cost the same": {traffic{requests: 50, reads: 50}, 50},
		"a mix adds up":                         {traffic{requests: 1e5 + 50, reads: 60, hot: slices.Repeat([]float64{100}, 1000)}, 70},
		"no traffic":                            {traffic{}, 0},
	} {
		if got := c.readsUnder(halved, current); !(math.Abs(got-c.want) <= c.want/100) {
			t.Errorf("%s: %.2f reads a second at half the TTL, want %v", name, got, c.want)
		}
		if got := c.readsUnder(current, current); !(math.Abs(got-c.reads) <= c.reads/100) {
			t.Errorf("%s: %.2f with nothing changed, want the measured %v", name, got, c.reads)
		}
	}
}
