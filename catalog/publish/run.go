package publish

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/loop"
)

const (
	roundEvery = 200 * time.Millisecond
	// A round starts no step after roundBudget, so that each has its whole timeout.
	roundBudget = 2 * time.Second
	stepTimeout = 7 * time.Second
	// recoverEvery is how soon a batch is found whose instance died just after
	// applying it.
	recoverEvery = time.Second
	// batchesPerRound bounds memory.
	batchesPerRound = 1000
	idsPerQuery     = 500
)

// Run looks, refreshes and confirms for all batches, until ctx ends. Two at
// once would do no harm, but would double the pace of publish now.
func (p *Publisher) Run(ctx context.Context) {
	pace := rate.NewLimiter(0, 0)
	recovering := rate.Sometimes{Interval: recoverEvery}
	rounds := loop.Loop{Name: "publish", Every: p.roundEvery, Timeout: roundBudget + p.stepTimeout + time.Second, Wake: loop.NewSignal(), Log: p.log}
	rounds.Run(ctx, func(ctx context.Context) error {
		more, err := p.round(ctx, pace)
		if more {
			rounds.Wake.Send()
		}
		recovering.Do(func() { err = errors.Join(err, p.recoverBatches(ctx)) })
		return err
	})
}

// round gives one step to each group of batches that has work due. more says
// that there is work left that need not wait.
func (p *Publisher) round(ctx context.Context, pace *rate.Limiter) (more bool, firstErr error) {
	began := time.Now()
	perSecond := p.settings.Current().PublishPace
	pace.SetLimit(rate.Limit(perSecond))
	pace.SetBurst(perSecond/2 + 1)

	due, err := p.due(ctx)
	if err != nil {
		return false, err
	}
	groups, lastPublishing := groupsOf(due), 0
	for i, g := range groups {
		if slices.ContainsFunc(g, p.publishing) {
			lastPublishing = i
		}
	}
	q := &quota{pace: pace, left: int(pace.Tokens())}
	for i, g := range groups {
		if time.Since(began) > roundBudget {
			return true, firstErr
		}
		q.shared = i < lastPublishing
		left, err := p.step(ctx, g, q)
		more = more || left && err == nil
		// The batch's page shows a silent Redis, and no other instance would do better.
		if firstErr == nil && !errors.Is(err, errConflict) && !errors.Is(err, errUnanswered) {
			firstErr = err
		}
	}
	return more, firstErr
}

// due returns the promises with work to do: undos, and then those that have waited longest.
func (p *Publisher) due(ctx context.Context) (due []promise, err error) {
	err = p.db.WithContext(ctx).Select("*, (SELECT undo_of <> 0 FROM shelflife_batches WHERE id = batch_id) AS urgent").
		Where("next_at BETWEEN 1 AND ?", instantOf(p.db.Now())).Order("urgent DESC, next_at").Limit(batchesPerRound).Find(&due).Error
	return due, err
}

func (p *Publisher) step(ctx context.Context, g group, q *quota) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, p.stepTimeout)
	defer cancel()
	revisions := make(map[int64]int64, len(g))
	for _, pr := range g {
		revisions[pr.BatchID] = pr.Revision
	}
	if more, err = p.lookAtNext(ctx, g); err != nil {
		return false, err
	}
	// For these nothing was due after all, so work out when something will be.
	idle := g.where(func(pr *promise) bool { return pr.Revision == revisions[pr.BatchID] && !p.publishing(pr) })
	for _, pr := range idle {
		pr.Unanswered = false
	}
	if err := p.refreshNext(ctx, g.where(p.publishing), q); err != nil {
		return false, err
	}
	return more, p.save(ctx, idle, nil)
}

// recoverBatches mends what a crash can leave: an applied batch with no promise,
// and, from an older release, a confirmed one that was not marked visible.
func (p *Publisher) recoverBatches(ctx context.Context) error {
	for after := int64(0); ; {
		ids, err := p.batches.InState(ctx, batch.Applied, after, idsPerQuery)
		if err != nil || len(ids) == 0 {
			return err
		}
		var underWay []int64
		err = p.db.WithContext(ctx).Model(&promise{}).Where("batch_id IN ? AND next_at <> 0", ids).Pluck("batch_id", &underWay).Error
		if err != nil {
			return err
		}
		for _, id := range ids {
			if after = id; slices.Contains(underWay, id) {
				continue
			}
			pr, err := p.promiseOf(ctx, id)
			if err == nil && pr.done() {
				err = p.save(ctx, group{&pr}, nil)
			}
			if err != nil && !errors.Is(err, errConflict) {
				return err
			}
		}
	}
}

// Pending counts the products whose promises are not yet confirmed.
func (p *Publisher) Pending(ctx context.Context) (n int, err error) {
	err = p.db.WithContext(ctx).Model(&promise{}).Where("next_at > 0").Select("COALESCE(SUM(total - confirmed), 0)").Scan(&n).Error
	return n, err
}
