package experiment

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/lab/rig"
)

const (
	trialsAtOnce = 8
	checkEvery   = 200 * time.Millisecond
)

// A trial is one product put through one scenario.
type trial struct {
	id       int64
	original string // its price before the trial

	refused   bool      // no edit of it was accepted
	answered  time.Time // when its last edit was
	promised  time.Time
	lastWrong time.Time
	lastDoubt time.Time // when it was last wrong, or the database had yet to change
}

func (t *trial) wrong() bool { return !t.lastWrong.IsZero() }

// A track is two instances of one strategy, and products that no trial has used.
type track struct {
	Lab
	*rig.Deployment
	first, second *rig.Instance
	used          int64
}

// settling lets fills that were under way finish before a trial is judged.
func (l Lab) settling() time.Duration { return 50*time.Millisecond + 10*l.DBLatency }

// race calls staged once it no longer needs a quiet machine.
func (l Lab) race(ctx context.Context, c rig.Contender, staged func()) (outcomes [scenarios][]*trial, err error) {
	catalogue, err := l.Rig.Scratch(ctx, scenarios*l.Trials+trialsAtOnce)
	if err != nil {
		return outcomes, err
	}
	defer catalogue.Drop()
	err = l.with(ctx, l.tapped(c, catalogue, l.ShortTTL), nil, func(d *rig.Deployment, first *rig.Instance) error {
		second, err := d.Start(ctx)
		if err != nil {
			return err
		}
		t := &track{Lab: l, Deployment: d, first: first, second: second}
		if err := t.stageRaces(ctx, &outcomes, staged); err != nil {
			return err
		}
		return t.stageFaults(ctx, &outcomes)
	})
	return outcomes, err
}

func (t *track) newTrials(n int) (trials []*trial) {
	for range n {
		t.used++
		trials = append(trials, &trial{id: t.used, original: catalog.Sample(t.used).PriceText()})
	}
	return trials
}

// stage runs a scenario on each trial, a few at once, and hands each on to the
// judges, if there are any.
func (t *track) stage(ctx context.Context, judges *errgroup.Group, trials []*trial, scenario func(context.Context, *trial) error) error {
	var group errgroup.Group
	group.SetLimit(trialsAtOnce)
	for _, trial := range trials {
		group.Go(func() error {
			err := scenario(ctx, trial)
			if err == nil && judges != nil {
				judges.Go(func() error { return t.judge(ctx, trial) })
			}
			return err
		})
	}
	return group.Wait()
}

// edit reprices a trial's product. A refusal is an outcome, not an error.
func (t *track) edit(ctx context.Context, in *rig.Instance, trial *trial) error {
	err := in.Reprice(ctx, newPrice(), trial.id)
	trial.answered = time.Now()
	if trial.refused = errors.Is(err, rig.ErrRefused); trial.refused {
		return nil
	}
	return err
}

func (t *track) read(ctx context.Context, trial *trial) error {
	_, err := t.first.Price(ctx, trial.id)
	return err
}

func (t *track) stageRaces(ctx context.Context, outcomes *[scenarios][]*trial, staged func()) error {
	// Edits differ in length, and the customer must come during one. The first
	// round only opens connections.
	var editTakes time.Duration
	practice := t.newTrials(min(t.Trials, trialsAtOnce))
	for range 2 {
		began := time.Now()
		err := t.stage(ctx, nil, practice, func(ctx context.Context, trial *trial) error {
			return t.second.Reprice(ctx, newPrice(), trial.id)
		})
		if err != nil {
			return err
		}
		editTakes = time.Since(began)
	}

	var judges errgroup.Group
	outcomes[missMeetsEdit], outcomes[twoEdits] = t.newTrials(t.Trials), t.newTrials(t.Trials)
	missErr := t.stage(ctx, &judges, outcomes[missMeetsEdit], func(ctx context.Context, trial *trial) error {
		return t.missMeetsEdit(ctx, trial, editTakes)
	})
	editsErr := t.stage(ctx, &judges, outcomes[twoEdits], t.twoEdits)
	staged()
	return errors.Join(missErr, editsErr, judges.Wait())
}

func (t *track) missMeetsEdit(ctx context.Context, trial *trial, editTakes time.Duration) error {
	// The read may also start first, by as much as its query takes.
	var group errgroup.Group
	group.Go(func() error {
		time.Sleep(rand.N(t.DBLatency + editTakes))
		return t.read(ctx, trial)
	})
	time.Sleep(t.DBLatency)
	return errors.Join(t.edit(ctx, t.second, trial), group.Wait())
}

func (t *track) twoEdits(ctx context.Context, trial *trial) error {
	if err := t.read(ctx, trial); err != nil {
		return err
	}
	var edits, reads errgroup.Group
	other := *trial
	edits.Go(func() error { return t.edit(ctx, t.first, &other) })
	edits.Go(func() error {
		time.Sleep(rand.N(2*t.DBLatency + time.Millisecond))
		return t.edit(ctx, t.second, trial)
	})
	editing, done := context.WithCancel(ctx)
	reads.Go(func() (err error) {
		for err == nil && rig.Sleep(editing, 2*time.Millisecond) == nil {
			err = t.read(ctx, trial)
		}
		return err
	})
	err := edits.Wait()
	trial.answered, trial.refused = time.Now(), trial.refused && other.refused
	done()
	return errors.Join(err, reads.Wait())
}

// stageFaults needs few trials, since chance has no part in how they end.
func (t *track) stageFaults(ctx context.Context, outcomes *[scenarios][]*trial) error {
	few := min(t.Trials, trialsAtOnce)
	refused, crashed := t.newTrials(few), t.newTrials(few)
	outcomes[writesRefused], outcomes[crashBeforeRetry] = refused, crashed
	on := func(in *rig.Instance) func(context.Context, *trial) error {
		return func(ctx context.Context, trial *trial) error { return t.edit(ctx, in, trial) }
	}
	var judges errgroup.Group
	err := errors.Join(
		t.stage(ctx, nil, slices.Concat(refused, crashed), t.read),
		t.RefuseWrites(ctx, true),
		t.stage(ctx, &judges, refused, on(t.first)),
		t.stage(ctx, &judges, crashed, on(t.second)),
	)
	t.second.Kill()
	return errors.Join(err, rig.Sleep(ctx, t.leadIn()), t.RefuseWrites(ctx, false), judges.Wait())
}

// judge asks for the product until its price has been right for a while. One
// right answer is not enough: it may have gone round a Redis that was failing.
func (t *track) judge(ctx context.Context, trial *trial) (err error) {
	if trial.refused {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*t.ShortTTL+time.Minute)
	defer cancel()
	trial.lastDoubt = time.Now()
	for pause, settled := t.settling(), false; !settled; pause = checkEvery {
		if err := rig.Sleep(ctx, pause); err != nil {
			return fmt.Errorf("product %d never came right: %w", trial.id, err)
		}
		asked := time.Now()
		if err := t.check(ctx, trial, asked); err != nil {
			return err
		}
		settled = asked.Sub(trial.lastDoubt) >= t.leadIn()
	}
	if t.IsShelflife() {
		trial.promised, err = t.first.VisibleBy(ctx, trial.id)
	}
	return err
}

// check allows for write-behind, whose database is the one that lags.
func (t *track) check(ctx context.Context, trial *trial, asked time.Time) error {
	served, servedErr := t.first.Price(ctx, trial.id)
	stored, storedErr := t.Catalogue.Price(ctx, trial.id)
	if stored == trial.original || served != stored {
		trial.lastDoubt = asked
	}
	if served == trial.original || served != stored && t.Strategy != writeBehind.Strategy {
		trial.lastWrong = asked
	}
	return errors.Join(servedErr, storedErr)
}
