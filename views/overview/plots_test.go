package overview

import (
	"math"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/samples"
	"github.com/shelflife/shelflife/views/ui"
)

func TestTheTimeAxisRunsFromTheFirstSampleToNow(t *testing.T) {
	start := time.Unix(1_800_000_000, 0)
	now := start.Add(5*time.Minute + 4*time.Second)
	ctx := ui.WithViewer(t.Context(), &ui.Viewer{Printer: new(i18n.Catalog).Printer(i18n.English), Now: now})
	for _, c := range []struct {
		window          string
		sampled, points int
	}{{"5m", 0, 12}, {"5m", 3, 12}, {"5m", 40, 40}, {"5m", 60, 60}, {"1h", 3, 60}} {
		board := Board{Window: WindowNamed(c.window), Points: make([]point, 60)}
		for i := range board.Points {
			board.Points[i] = point{At: start.Add(time.Duration(i) * samples.Interval), Span: samples.Interval}
			if i >= len(board.Points)-c.sampled {
				board.Points[i].Instances = 1
			}
		}
		plot := board.plot(ctx, databaseReads)
		last := len(plot.Times) - 1
		if last != c.points || !plot.Times[last].Equal(now) || !math.IsNaN(plot.Series[0].Values[last]) {
			t.Errorf("%+v: %d points, then %v at %v", c, last, plot.Series[0].Values[last], plot.Times[last])
		}
	}
}

func TestASpanWithoutRequestsHasNoLatency(t *testing.T) {
	if idle := (point{Instances: 1}); !math.IsNaN(p99Latency(idle)) || !math.IsNaN(meanLatency(idle)) {
		t.Errorf("p99 is %v, and the mean %v", p99Latency(idle), meanLatency(idle))
	}
}
