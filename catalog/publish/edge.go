package publish

import (
	"context"
	"time"
)

// EdgeLag is how long a shared cache downstream may go on serving a value that
// Redis no longer holds. It is zero if none may hold any.
func (p *Publisher) EdgeLag(ctx context.Context) (time.Duration, error) {
	largest, err := p.settings.Largest(ctx)
	return min(largest.EdgeLag, p.WaitUnder(largest)), err
}
