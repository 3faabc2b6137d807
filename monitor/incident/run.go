package incident

import (
	"context"
	"sync"
	"time"
)

// A ledger is where a Desk keeps its incidents.
type ledger interface {
	now() time.Time
	// commit takes in a backlog, and returns the book and the incidents it opened.
	commit(ctx context.Context, heard backlog, from reporter) (current book, opened []Incident, err error)
	// maySpeak reports whether this instance is the one that sends messages,
	// going by the latest commit.
	maySpeak(ctx context.Context) bool
	// campaign competes for the right to speak, until ctx ends.
	campaign(ctx context.Context)
}

const (
	pollEvery = time.Second
	// commitPause turns a burst into at most 20 commits a second.
	commitPause   = 50 * time.Millisecond
	commitTimeout = 2 * time.Second
	// lastWords is how long messages under way may delay a shutdown.
	lastWords = 3 * time.Second
)

// Run stores what is reported and sends what is owed, until ctx ends. Stop the
// sources first: Run then commits what is left.
func (d *Desk) Run(ctx context.Context) {
	// Sending and the right to speak outlast ctx, so that the next speaker finds
	// a receipt for all that this one sent.
	lasting := context.WithoutCancel(ctx)
	speaking, stopSpeaking := context.WithCancel(lasting)
	var campaign sync.WaitGroup
	campaign.Go(func() { d.ledger.campaign(speaking) })
	defer campaign.Wait()
	defer stopSpeaking()

	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	var refreshed chan struct{}
	for failing := false; ctx.Err() == nil; {
		err := d.commit(lasting)
		if refreshed != nil {
			close(refreshed)
			refreshed = nil
		}
		if err != nil && !failing {
			d.config.Log.Error("cannot store incidents: keeping them in memory", "error", err)
		}
		failing = err != nil
		d.speak(speaking, 0)

		time.Sleep(commitPause)
		wake := d.wake
		if failing {
			wake = nil
		}
		select {
		case <-ctx.Done():
		case <-wake:
		case <-poll.C:
		case refreshed = <-d.refresh:
		}
	}

	// There may be no next speaker, so first messages wait no longer.
	_ = d.commit(lasting) // tried again below
	d.speak(speaking, gather)
	cutOff := time.AfterFunc(lastWords, stopSpeaking)
	defer cutOff.Stop()
	d.courier.sending.Wait()
	if err := d.commit(lasting); err != nil {
		d.config.Log.Error("stopping with incidents that may not be stored", "error", err)
	}
}

// Refresh waits, briefly, until Active reflects all that the Store holds now.
func (d *Desk) Refresh(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, pollEvery)
	defer cancel()
	done := make(chan struct{})
	select {
	case d.refresh <- done:
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func (d *Desk) commit(ctx context.Context) error {
	d.mu.Lock()
	d.renewConditions()
	d.saving, d.heard = d.saving.then(d.heard), backlog{}
	saving := d.saving
	d.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	current, opened, err := d.ledger.commit(ctx, saving, d.self)
	if err != nil {
		return err
	}
	d.mu.Lock()
	d.committed, d.saving = current, backlog{}
	d.mu.Unlock()

	for _, incident := range opened {
		d.config.Log.Warn("incident opened", "id", incident.ID, "kind", incident.Kind, "severity", incident.Kind.Severity())
		if d.config.OnOpened != nil {
			d.config.OnOpened(incident)
		}
	}
	return nil
}

func (d *Desk) renewConditions() {
	now := d.ledger.now()
	for group, n := range d.holding {
		if now.Sub(n.last) >= renewal {
			n.last = now
			d.holding[group] = n
			d.heard.addNote(n)
		}
	}
}

// speak starts sending what is due within early from now.
func (d *Desk) speak(ctx context.Context, early time.Duration) {
	// An instance that lost the database before it read any channel must not win
	// the right to speak, and then say nothing.
	if len(d.committed.channels) > 0 && d.ledger.maySpeak(ctx) {
		d.courier.dispatch(ctx, d.view, early)
	}
}
