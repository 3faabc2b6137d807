package incident

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
)

// A backend stores incidents, and elects the leader.
type backend interface {
	now() time.Time
	// commit applies a backlog, and returns the result and the incidents it opened.
	commit(ctx context.Context, pending backlog, from instance) (current snapshot, opened []Incident, err error)
	// isLeader reports whether this instance is the one that sends messages,
	// going by the latest commit.
	isLeader(ctx context.Context) bool
	// campaign takes part in the leader election, until ctx ends.
	campaign(ctx context.Context)
}

const (
	refreshTimeout = time.Second
	// commitPause turns a burst into at most 20 commits a second.
	commitPause   = 50 * time.Millisecond
	commitTimeout = 2 * time.Second
	// shutdownGrace is how long messages under way may delay a shutdown.
	shutdownGrace = 3 * time.Second
)

// Run stores what is reported and sends pending messages, until ctx ends. Stop the
// sources first: Run then commits what is left.
func (d *Desk) Run(ctx context.Context) {
	// Commits, sending and leadership outlast ctx, so that the next leader finds
	// all that this one sent in the notification log.
	detached := context.WithoutCancel(ctx)
	leading, stopLeading := context.WithCancel(detached)
	var campaign sync.WaitGroup
	campaign.Go(func() { d.backend.campaign(leading) })
	defer campaign.Wait()
	defer stopLeading()

	waits := d.config.timing()
	rounds := loop.Loop{Name: "incidents", Every: waits.poll, Timeout: commitTimeout, Wake: d.wake, Log: d.config.Log}
	rounds.Run(ctx, func(context.Context) error {
		err := d.commit(detached)
		d.dispatch(leading, 0)
		_ = loop.Sleep(ctx, commitPause) // Run sees that ctx has ended
		return err
	})

	// There may be no next leader, so first messages skip groupWait.
	_ = d.commit(detached) // tried again below
	d.dispatch(leading, waits.groupWait)
	deadline := time.AfterFunc(shutdownGrace, stopLeading)
	defer deadline.Stop()
	d.dispatcher.sending.Wait()
	if err := d.commit(detached); err != nil {
		d.config.Log.Error("stopping with incidents that may not be stored", "error", err)
	}
}

// Refresh waits, briefly, until Active reflects all that the Store holds now.
func (d *Desk) Refresh(ctx context.Context) {
	done := make(chan struct{})
	d.update(func() { d.refreshing = append(d.refreshing, done) })
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(refreshTimeout):
	}
}

func (d *Desk) commit(ctx context.Context) error {
	d.mu.Lock()
	d.renewConditions()
	d.saving, d.pending = d.saving.then(d.pending), backlog{}
	saving, refreshing := d.saving, d.refreshing
	d.refreshing = nil
	d.mu.Unlock()
	for _, done := range refreshing {
		defer close(done)
	}

	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	current, opened, err := d.backend.commit(ctx, saving, d.self)
	if err != nil {
		return fmt.Errorf("incidents are only in memory: %w", err)
	}
	d.mu.Lock()
	d.committed, d.saving = current, backlog{}
	d.mu.Unlock()

	for _, incident := range opened {
		d.config.Log.Warn("incident opened", "id", incident.ID, "kind", incident.Kind, "severity", incident.Severity())
		if d.config.OnOpened != nil {
			d.config.OnOpened(incident)
		}
	}
	return nil
}

func (d *Desk) renewConditions() {
	now := d.backend.now()
	for group, o := range d.firing {
		if now.Sub(o.last) >= heartbeatEvery {
			o.last = now
			d.firing[group] = o
			d.pending.addObservation(o)
		}
	}
}

// dispatch starts sending what is due within early from now.
func (d *Desk) dispatch(ctx context.Context, early time.Duration) {
	// An instance that lost the database before it read any channel must not
	// become the leader: it could send nothing.
	if len(d.committed.channels) > 0 && d.backend.isLeader(ctx) {
		d.dispatcher.dispatch(ctx, d.view, early)
	}
}
