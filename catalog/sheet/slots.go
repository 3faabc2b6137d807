package sheet

import (
	"context"
	"time"

	"github.com/shelflife/shelflife/internal/problem"
)

// slots bound how many files an instance works on at once, and so its memory.
type slots chan struct{}

const (
	filesAtOnce = 3
	slotWait    = 20 * time.Second
)

func newSlots() slots { return make(slots, filesAtOnce) }

func (s slots) acquire(ctx context.Context) (release func(), err error) {
	select {
	case s <- struct{}{}:
		return func() { <-s }, nil
	case <-time.After(slotWait):
		return nil, problem.TooMany("too_many_files", "The server is busy with other files. Try again in a minute.")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
