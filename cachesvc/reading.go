package cachesvc

import "time"

// A reading is the result of one read of Redis or the database.
//
// Its times count from before the read was sent. Local copies and calls that
// join a flight both go by them, so no wait, queue or copy on the way can add to
// a value's age.
type reading[V any] struct {
	Answer[V]
	size int // of the entry, in bytes

	sent time.Time
	age  time.Duration // the most by which the row's query came before sent
	lag  time.Duration // how long it answers calls by itself
	life time.Duration // how long it may with a change log; never past its entry's last part
	left time.Duration // until its entry expires
}

func (r *reading[V]) answers(began time.Time) bool { return began.Sub(r.sent) <= r.lag }

// mayPredate reports whether the row may have been read from the database before t.
func (r *reading[V]) mayPredate(t time.Time) bool { return !r.sent.Add(-r.age).After(t) }

// hasRow is false for an id that never had one. A row may be inserted with no
// change logged, and such ids are without number, so their copies are always short.
func (r *reading[V]) hasRow() bool { return r.Found || r.Version != 0 }
