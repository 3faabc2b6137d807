package publish

import (
	"context"
	"time"
)

// RoundEvery is how often Run looks for work outside tests.
const RoundEvery = roundEvery

// SetRoundEvery changes how often Run looks for work. Call it before Run.
func (p *Publisher) SetRoundEvery(d time.Duration) { p.roundEvery = d }

// SetStepTimeout changes how long one step may take. Call it before Run.
func (p *Publisher) SetStepTimeout(d time.Duration) { p.stepTimeout = d }

// FirstLook is Promise with no time limit, which a loaded machine may never meet.
func (p *Publisher) FirstLook(ctx context.Context, batchID int64) error {
	pr, err := p.promiseOf(ctx, batchID)
	if err == nil && pr.Counts.Looked == 0 {
		_, err = p.lookAtNext(ctx, group{&pr})
	}
	return err
}

// WithdrawTimes is Distrust, but returns only when the work is done.
func (p *Publisher) WithdrawTimes(ctx context.Context, doubt Doubt) error {
	return p.withdrawTimes(ctx, doubt)
}
