package cachesvc

import (
	"log/slog"
	"time"

	"github.com/sony/gobreaker/v2"
)

type breaker = gobreaker.TwoStepCircuitBreaker[struct{}]

// newBreaker opens after so many failures in a row, then lets one call through
// each second until one succeeds.
func newBreaker(server string, failures uint32, log *slog.Logger) *breaker {
	return gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:     time.Second,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= failures },
		OnStateChange: func(_ string, from, to gobreaker.State) {
			switch gobreaker.StateClosed {
			case from:
				log.Warn("circuit breaker opened", "server", server)
			case to:
				log.Info("circuit breaker closed", "server", server)
			}
		},
	})
}

func tripped(b *breaker) bool { return b.State() != gobreaker.StateClosed }
