package sheet

import (
	"context"
	"time"

	"github.com/shelflife/shelflife/internal/problem"
)

// gate bounds how many files an instance works on at once, and so its memory.
type gate chan struct{}

const (
	filesAtOnce = 3
	gateWait    = 20 * time.Second
)

func newGate() gate { return make(gate, filesAtOnce) }

func (g gate) enter(ctx context.Context) (leave func(), err error) {
	select {
	case g <- struct{}{}:
		return func() { <-g }, nil
	case <-time.After(gateWait):
		return nil, problem.TooMany("too_many_files", "The server is busy with other files. Try again in a minute.")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
