package web

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// The connections here are in memory, so the clock is synctest's: minutes pass
// at once, and a limit can be checked exactly.

const (
	requestTimeout = 15 * time.Second
	wholeRequest   = "GET / HTTP/1.1\r\nHost: shop\r\n\r\n"
)

func TestASlowClientIsCutOff(t *testing.T) {
	for name, c := range map[string]struct {
		behave func(conn net.Conn)
		after  time.Duration
	}{
		"saying nothing": {func(net.Conn) {}, 5 * time.Second},
		"dripping headers": {func(conn net.Conn) {
			drip(conn, "GET / HTTP/1.1\r\nHost: shop\r\nX-Slow: ")
		}, 5 * time.Second},
		"dripping a body": {func(conn net.Conn) {
			drip(conn, "POST / HTTP/1.1\r\nHost: shop\r\nContent-Length: 1000\r\n\r\n")
		}, requestTimeout},
		"not reading the answer": {func(conn net.Conn) { send(conn, wholeRequest) }, requestTimeout},
		"idling after an answer": {func(conn net.Conn) { ask(conn, wholeRequest) }, 2 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				began := time.Now()
				conn, cutOff := serveInMemory(t, 1).dial(t)
				go c.behave(conn)
				<-cutOff
				// The server may linger for half a second, to let its last words arrive.
				if took := time.Since(began); took < c.after || took > c.after+time.Second/2 {
					t.Errorf("it was cut off after %v, want %v", took, c.after)
				}
			})
		})
	}
}

func TestHeadersHaveALimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := serveInMemory(t, 2)
		// net/http allows 4 KB more than it is told to.
		for size, want := range map[int]int{63 << 10: http.StatusOK, 69 << 10: http.StatusRequestHeaderFieldsTooLarge} {
			request := "GET / HTTP/1.1\r\nHost: shop\r\nCookie: " + strings.Repeat("x", size) + "\r\n\r\n"
			conn, _ := server.dial(t)
			if got := ask(conn, request); got != want {
				t.Errorf("%d bytes of headers got %d, want %d", size, got, want)
			}
		}
	})
}

func TestAClientBeyondTheLimitWaitsItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, began := serveInMemory(t, 2), time.Now()
		server.dial(t)
		server.dial(t)
		third, _ := server.dial(t)
		if status := ask(third, wholeRequest); status != http.StatusOK || time.Since(began) != headerTimeout {
			t.Errorf("it got %d after %v, want an answer once the silent two are cut off", status, time.Since(began))
		}
	})
}

func send(conn net.Conn, text string) bool {
	_, err := io.WriteString(conn, text)
	return err == nil
}

// drip sends start, and then a byte a second for as long as it can.
func drip(conn net.Conn, start string) {
	go io.Copy(io.Discard, conn) //nolint:errcheck // it ends with the connection
	for text := start; send(conn, text); text = "x" {
		time.Sleep(time.Second)
	}
}

// ask returns the answer's status, or 0 if there is none.
func ask(conn net.Conn, request string) int {
	go send(conn, request)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

// pipes is a listener in memory.
type pipes struct {
	net.Listener
	dialled chan net.Conn
}

func serveInMemory(t *testing.T, maxConns int) pipes {
	listener := pipes{dialled: make(chan net.Conn)}
	server := newServer(listener, ServerConfig{Timeout: requestTimeout, MaxConns: maxConns, Log: slog.New(slog.DiscardHandler)})
	readsTheBody := func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }
	go server.Serve(http.HandlerFunc(readsTheBody)) //nolint:errcheck // it ends with the listener
	t.Cleanup(func() {
		close(listener.dialled)
		time.Sleep(time.Minute) // the bubble's last goroutines run out
	})
	return listener
}

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p.dialled; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (pipes) Close() error { return nil }

// dial returns a connection, and a channel that closes when the server hangs up.
func (p pipes) dial(t *testing.T) (net.Conn, <-chan struct{}) {
	client, server := net.Pipe()
	t.Cleanup(func() { _ = client.Close() })
	open, hangUp := context.WithCancel(context.Background())
	p.dialled <- watchedConn{server, hangUp}
	return client, open.Done()
}

type watchedConn struct {
	net.Conn
	onClose func()
}

func (c watchedConn) Close() error {
	c.onClose()
	return c.Conn.Close()
}
