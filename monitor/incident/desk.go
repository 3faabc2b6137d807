package incident

import (
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/notify"
)

// Config is what a Desk needs, with or without a database.
type Config struct {
	// Deployment names this installation in every message.
	Deployment string
	// ConsoleURL starts every link. Without it, messages have none.
	ConsoleURL   string
	Translations *i18n.Catalog
	// Zone returns the time zone for messages. Nil means UTC.
	Zone func() *time.Location
	Log  *slog.Logger
	// OnOpened, if set, hears of each incident on the one instance that stored it.
	OnOpened func(Incident)
	// OnDelivery, if set, hears of each attempt to send; err is nil on success.
	OnDelivery func(kind notify.Kind, err error)
}

// Desk takes one instance's reports. Its methods are safe for concurrent use,
// and those that take reports do no I/O. Nothing is stored or sent until Run.
type Desk struct {
	config  Config
	ledger  ledger
	self    reporter
	courier *courier
	wake    chan struct{}
	refresh chan chan struct{}

	mu sync.Mutex
	// The incidents as this instance knows them are committed, then saving, then heard.
	committed book
	saving    backlog
	heard     backlog
	holding   map[group]note
	seq       int64
}

func newDesk(ledger ledger, config Config) *Desk {
	d := &Desk{
		config:  config,
		ledger:  ledger,
		self:    reporter{id: rand.Text()[:10], started: ledger.now()},
		wake:    make(chan struct{}, 1),
		refresh: make(chan chan struct{}),
		holding: map[group]note{},
	}
	d.courier = newCourier(config, ledger.now, d.takeReceipt)
	return d
}

// Report records events: any Kind that is not a condition.
func (d *Desk) Report(report Report) {
	report.Scope, report.Count = "", max(report.Count, 1)
	d.hear(func() { d.heard.addNote(d.newNote(report)) })
}

// attribute adds callers, found after the events, to the open incident of that
// kind. If there is none, it does nothing.
func (d *Desk) attribute(kind Kind, callers ...Caller) {
	d.hear(func() { d.heard.addNote(d.newNote(Report{Kind: kind, Evidence: Evidence{Callers: callers}})) })
}

// Begin records that a condition holds, until End. Calling it again meanwhile
// replaces the evidence.
func (d *Desk) Begin(report Report) {
	report.Count = 1
	d.hear(func() {
		n := d.newNote(report)
		if held, ok := d.holding[n.group]; ok {
			n.seq, n.first = held.seq, held.first
		}
		n.holds = true
		d.holding[n.group] = n
		d.heard.addNote(n)
	})
}

// End records that a condition no longer holds. If it had not begun, End does nothing.
func (d *Desk) End(kind Kind, scope string) {
	d.hear(func() {
		if n, ok := d.holding[group{kind, printable(scope)}]; ok {
			delete(d.holding, n.group)
			n.last, n.holds = d.ledger.now(), false
			d.heard.addNote(n)
		}
	})
}

// Active returns the incidents that are not resolved, most severe first, with
// no I/O. Other instances' part may be a second old. An incident that could not
// be stored yet has no ID.
func (d *Desk) Active() []Incident { return d.view().active() }

func (d *Desk) newNote(report Report) note {
	d.seq++
	now := d.ledger.now()
	return note{
		group: group{report.Kind, printable(report.Scope)}, seq: d.seq, count: report.Count,
		first: now.Add(-report.Age).Truncate(time.Microsecond), last: now, evidence: report.tidied(),
	}
}

func (d *Desk) takeReceipt(r receipt) {
	d.hear(func() { d.heard.addReceipt(r) })
}

// hear makes a change under the lock, and has it committed soon.
func (d *Desk) hear(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

func (d *Desk) view() book {
	d.mu.Lock()
	committed, uncommitted := d.committed, d.saving.then(d.heard)
	d.mu.Unlock()
	return committed.with(uncommitted, d.self, d.ledger.now())
}
