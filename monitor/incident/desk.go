package incident

import (
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/monitor/notify"
)

// Config is what a Desk needs, with or without a database.
type Config struct {
	// Deployment names this installation in every message.
	Deployment string
	// Prefix begins the cache's own keys. Events under any other are another team's.
	Prefix string
	// PollEvery is how often the store is read; zero means a second. The waits
	// before messages are multiples of it.
	PollEvery time.Duration
	// ConsoleURL starts every link. Without it, messages have none.
	ConsoleURL   string
	Translations *i18n.Catalog
	// Zone returns the time zone for messages. Nil means UTC.
	Zone func() *time.Location
	Log  *slog.Logger
	// OnOpened, if set, is called for each new incident, on the instance that stored it.
	OnOpened func(Incident)
	// OnDelivery, if set, is called after each attempt to send; err is nil on success.
	OnDelivery func(kind notify.Kind, err error)
}

// Desk takes one instance's reports. Its methods are safe for concurrent use,
// and those that take reports do no I/O. Nothing is stored or sent until Run.
type Desk struct {
	config     Config
	backend    backend
	self       instance
	dispatcher *dispatcher
	wake       loop.Signal

	mu sync.Mutex
	// This instance's view is committed, with saving and then pending applied.
	committed snapshot
	saving    backlog
	pending   backlog
	firing    map[group]observation
	seq       int64
	// refreshing holds the callers of Refresh that wait for the next commit.
	refreshing []chan struct{}
}

func newDesk(backend backend, config Config) *Desk {
	d := &Desk{
		config:  config,
		backend: backend,
		self:    instance{id: rand.Text()[:10], started: backend.now()},
		wake:    loop.NewSignal(),
		firing:  map[group]observation{},
	}
	d.dispatcher = newDispatcher(config, backend.now, d.recordResult)
	return d
}

// Report records events: any Kind that is not a condition.
func (d *Desk) Report(report Report) {
	report.Count = max(report.Count, 1)
	d.update(func() { d.pending.addObservation(d.newObservation(report)) })
}

// attribute adds callers, found after the events, to the open incident of that
// kind and prefix. If there is none, it does nothing.
func (d *Desk) attribute(kind Kind, prefix string, callers ...Caller) {
	d.update(func() {
		d.pending.addObservation(d.newObservation(Report{Kind: kind, Prefix: prefix, Evidence: Evidence{Callers: callers}}))
	})
}

// Begin records that a condition holds, until End. Calling it again meanwhile
// replaces the evidence.
func (d *Desk) Begin(report Report) {
	report.Count = 1
	d.update(func() {
		o := d.newObservation(report)
		if held, ok := d.firing[o.group]; ok {
			o.seq, o.first = held.seq, held.first
		}
		o.firing = true
		d.firing[o.group] = o
		d.pending.addObservation(o)
	})
}

// End records that a condition no longer holds. If it had not begun, End does nothing.
func (d *Desk) End(kind Kind, scope string) {
	d.update(func() {
		if o, ok := d.firing[group{kind, printable(scope)}]; ok {
			delete(d.firing, o.group)
			o.last, o.firing = d.backend.now(), false
			d.pending.addObservation(o)
		}
	})
}

// Active returns the incidents that are not resolved, most severe first, with
// no I/O. Other instances' part may be a second old. An incident that could not
// be stored yet has no ID.
func (d *Desk) Active() []Incident { return d.view().active() }

func (d *Desk) newObservation(report Report) observation {
	d.seq++
	now := d.backend.now()
	g, prefix := d.config.place(report)
	return observation{
		group: g, prefix: prefix, seq: d.seq, count: report.Count,
		first: now.Add(-report.Age).Truncate(time.Microsecond), last: now, evidence: report.sanitized(),
	}
}

func (d *Desk) recordResult(r sendResult) {
	d.update(func() { d.pending.addResult(r) })
}

// update makes a change under the lock, and asks for a commit.
func (d *Desk) update(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
	d.wake.Send()
}

func (d *Desk) view() snapshot {
	d.mu.Lock()
	committed, uncommitted := d.committed, d.saving.then(d.pending)
	d.mu.Unlock()
	return committed.with(uncommitted, d.self, d.backend.now())
}
