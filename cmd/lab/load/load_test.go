package load

import (
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

func serve(t *testing.T, handler http.HandlerFunc) (addr string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// While the server stalls, every connection is taken and requests go unsent.
// A generator that timed them from their sending would call them quick.
func TestAStallIsChargedToTheRequestsThatItHoldsUp(t *testing.T) {
	const stall = 300 * time.Millisecond
	over := make(chan struct{})
	addr := serve(t, func(http.ResponseWriter, *http.Request) { <-over })
	run, err := Open{Rate: 10_000, For: 100 * time.Millisecond, Next: InTurn(1), Meanwhile: func(time.Time) error {
		time.Sleep(stall)
		close(over)
		return nil
	}}.Run(t.Context(), addr)
	if err != nil || len(run.Samples) != 1000 {
		t.Fatalf("got %d samples and %v", len(run.Samples), err)
	}
	for _, s := range run.Samples {
		if s.Served && s.Due+s.Took < stall {
			t.Fatalf("a request due at %v took %v, during a stall of %v", s.Due, s.Took, stall)
		}
	}
}

func TestAClosedLoopCountsMissesAndRefusesErrors(t *testing.T) {
	addr := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/3"):
			w.Header().Set("Cache-Status", "lab; fwd=miss")
		case strings.HasSuffix(r.URL.Path, "/5"):
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	run, err := Closed{Connections: 2, For: time.Minute, Next: EachOnce(4)}.Run(t.Context(), addr)
	if s := run.Summary(); err != nil || s.Served != 4 || s.HitPercent != 75 {
		t.Errorf("got %+v and %v, want 4 served and 75%% hits", s, err)
	}
	if _, err := (Closed{Connections: 2, For: time.Minute, Next: EachOnce(5)}).Run(t.Context(), addr); err == nil {
		t.Error("a 503 counted as work done")
	}
}

func TestDrawsFollowTheShares(t *testing.T) {
	const draws = 200_000
	p := Zipf(10).WithHotKey(0.1)
	if math.Abs(p.Share(1)-0.1) > 1e-9 || math.Abs(p.Share(2)/p.Share(4)-math.Pow(2, 0.99)) > 1e-9 {
		t.Errorf("the shares are wrong: %v", p)
	}
	counts := make([]float64, len(p))
	for range draws {
		counts[p.Draw()]++
	}
	for id := int64(1); id <= 10; id++ {
		if got := counts[id] / draws; math.Abs(got-p.Share(id)) > 0.01 {
			t.Errorf("id %d has %.3f of the draws, want %.3f", id, got, p.Share(id))
		}
	}
}

func TestQuantile(t *testing.T) {
	values := []float64{1, 2, 3, 4}
	if got := []float64{Quantile(values, 0), Quantile(values, .5), Quantile(values, .99)}; !slices.Equal(got, []float64{1, 2, 4}) {
		t.Errorf("got %v", got)
	}
}
