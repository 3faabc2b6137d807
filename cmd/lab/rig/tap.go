package rig

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Tap stands between a deployment and the database. It adds the latency of a
// real network and a busy server, and records each statement from outside, so
// that no contender reports on itself.
type Tap struct {
	listener net.Listener
	latency  time.Duration
	cut      atomic.Bool

	mu         sync.Mutex
	statements []statement
}

type statement struct {
	sent, answered time.Time
	products       int // that it reads for a cache
}

func startTap(database string, latency time.Duration) (t *Tap, err error) {
	t = &Tap{latency: latency}
	t.listener, err = relayTo(database, t.relay)
	return t, err
}

// Cut drops each connection at its next use, as a database that has died would.
func (t *Tap) Cut(cut bool) { t.cut.Store(cut) }

// relay leans on MySQL's protocol being one request, then one answer.
func (t *Tap) relay(client, server net.Conn) {
	var pending atomic.Pointer[statement]
	go t.pipe(server, client, func(request []byte) {
		pending.CompareAndSwap(nil, &statement{sent: time.Now(), products: productsRead(request)})
	})
	t.pipe(client, server, func([]byte) {
		s := pending.Swap(nil)
		if s == nil {
			return
		}
		// Half is fixed and half is random. With no spread, answers would keep
		// their order, and most races could not happen.
		time.Sleep(time.Duration(float64(t.latency) * (1 + rand.ExpFloat64()) / 2))
		s.answered = time.Now()
		t.mu.Lock()
		defer t.mu.Unlock()
		t.statements = append(t.statements, *s)
	})
}

func (t *Tap) pipe(to, from net.Conn, before func(chunk []byte)) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil || t.cut.Load() {
			return
		}
		before(buffer[:n])
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

// productsRead knows a cache's query by its list of ids and its time limit. An
// edit that reads products sets no limit.
func productsRead(request []byte) int {
	_, ids, isLookup := bytes.Cut(request, []byte("WHERE p.id IN ("))
	if !isLookup || !bytes.Contains(request, []byte("MAX_EXECUTION_TIME")) {
		return 0
	}
	return bytes.Count(ids, []byte(",")) + 1
}

// Traffic is what the database was sent in a stretch of time.
type Traffic struct {
	// Products were read for the cache, in so many Queries.
	Products, Queries float64
	// Connections is the most that were waiting for an answer at once.
	Connections float64
}

// Traffic sums up a stretch of time that is over.
func (t *Tap) Traffic(from time.Time, length time.Duration) (traffic Traffic) {
	type change struct {
		at time.Duration
		by float64
	}
	var changes []change
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.statements {
		sent, answered := s.sent.Sub(from), s.answered.Sub(from)
		if sent >= length || answered < 0 {
			continue
		}
		changes = append(changes, change{sent, +1}, change{answered, -1})
		if sent >= 0 && s.products > 0 {
			traffic.Products, traffic.Queries = traffic.Products+float64(s.products), traffic.Queries+1
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	inUse := 0.0
	for _, c := range changes {
		inUse += c.by
		traffic.Connections = max(traffic.Connections, inUse)
	}
	return traffic
}
