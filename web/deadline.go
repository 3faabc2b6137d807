package web

import (
	"net"
	"sync"
	"time"
)

// lazyListener gives each connection lazy deadlines.
type lazyListener struct{ net.Listener }

func (l lazyListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return newLazyConn(conn), nil
}

// lazyConn tells its socket of a deadline only once that has passed.
//
// net/http moves a connection's deadlines several times for each request, and
// each move would stop or start a timer. Here it is only noted. One timer wakes
// no later than the earliest deadline, and is set again if that has since moved.
type lazyConn struct {
	net.Conn

	mu          sync.Mutex
	read, write deadline
	timer       *time.Timer
	wakeAt      time.Time // zero unless the timer is running
	closed      bool
}

type deadline struct {
	at     time.Time
	passed bool // and the socket has been told
	tell   func(time.Time) error
}

func newLazyConn(conn net.Conn) *lazyConn {
	return &lazyConn{Conn: conn, read: deadline{tell: conn.SetReadDeadline}, write: deadline{tell: conn.SetWriteDeadline}}
}

func (c *lazyConn) SetReadDeadline(t time.Time) error  { return c.set(&c.read, t) }
func (c *lazyConn) SetWriteDeadline(t time.Time) error { return c.set(&c.write, t) }

func (c *lazyConn) SetDeadline(t time.Time) error {
	if err := c.SetReadDeadline(t); err != nil {
		return err
	}
	return c.SetWriteDeadline(t)
}

func (c *lazyConn) set(d *deadline, t time.Time) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return net.ErrClosed
	}
	if d.at = t; d.passed {
		d.passed = false
		if err := d.tell(time.Time{}); err != nil {
			return err
		}
	}
	return c.watch(d)
}

// watch has the timer wake by a deadline, or tells the socket if that has passed.
func (c *lazyConn) watch(d *deadline) error {
	if d.at.IsZero() || d.passed || !c.wakeAt.IsZero() && !d.at.Before(c.wakeAt) {
		return nil
	}
	switch wait := time.Until(d.at); {
	case wait <= 0:
		d.passed = true
		return d.tell(d.at)
	case c.timer == nil:
		c.timer = time.AfterFunc(wait, c.wake)
	default:
		c.timer.Reset(wait)
	}
	c.wakeAt = d.at
	return nil
}

func (c *lazyConn) wake() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wakeAt = time.Time{}
	if !c.closed {
		_, _ = c.watch(&c.read), c.watch(&c.write) // they fail only on a closed socket
	}
}

func (c *lazyConn) Close() error {
	c.mu.Lock()
	c.closed = true
	if c.timer != nil {
		c.timer.Stop()
	}
	c.mu.Unlock()
	return c.Conn.Close()
}
