package testserver

import (
	"bytes"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// Trap is a proxy that makes one connection go silent, with no reset, at a
// statement of the test's choosing. The others go on.
type Trap struct {
	Addr string

	armed atomic.Pointer[trigger]
}

type trigger struct {
	text   []byte
	sprung chan struct{}
}

// StartTrap starts a Trap for the server at upstream.
func StartTrap(t testing.TB, upstream string) *Trap {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	trap := &Trap{Addr: listener.Addr().String()}
	over := make(chan struct{})
	var relays sync.WaitGroup
	relays.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			relays.Go(func() { trap.relay(client, upstream, over) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		close(over)
		relays.Wait()
	})
	return trap
}

// SilenceAfter lets the next message that holds text through to the server, and
// nothing more on that connection, either way. The channel closes when it has.
func (p *Trap) SilenceAfter(text string) <-chan struct{} {
	next := &trigger{[]byte(text), make(chan struct{})}
	p.armed.Store(next)
	return next.sprung
}

func (p *Trap) relay(client net.Conn, upstream string, over <-chan struct{}) {
	defer client.Close()
	server, err := net.Dial("tcp", upstream)
	if err != nil {
		return
	}
	defer server.Close()

	var silent atomic.Bool
	hungUp := make(chan struct{}, 2)
	forward := func(to, from net.Conn) {
		_, _ = io.Copy(writerFunc(func(message []byte) (int, error) {
			if silent.Load() {
				return len(message), nil
			}
			if next := p.armed.Load(); to == server && next != nil && bytes.Contains(message, next.text) && p.armed.CompareAndSwap(next, nil) {
				silent.Store(true)
				defer close(next.sprung)
			}
			return to.Write(message)
		}), from)
		if !silent.Load() {
			hungUp <- struct{}{}
		}
	}
	go forward(server, client)
	go forward(client, server)
	select {
	case <-hungUp:
	case <-over:
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
