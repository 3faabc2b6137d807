// Package load sends requests for products, and times them.
package load

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"
)

// conn is one keep-alive connection. It speaks just enough HTTP/1.1, because
// the generator shares its cores with the server that it measures, and
// net/http's client costs more than the servers do.
type conn struct {
	net.Conn
	request, buffer []byte
}

// An answer is good until its connection's next request.
type answer struct {
	status int
	// missed says that the server waited for the database.
	missed bool
	// byEdge says that nginx answered without asking the server.
	byEdge bool
	body   []byte
}

const (
	answerBytes = 4 << 10
	// grace is how long past the end of a run a server may take to answer.
	grace = 30 * time.Second
)

var errNotHTTP = errors.New("the answer is not HTTP with a Content-Length")

// dial opens n connections for a run of the given length.
func dial(addr string, n int, length time.Duration) (conns []*conn, closeAll func(), err error) {
	closeAll = func() {
		for _, c := range conns {
			_ = c.Close()
		}
	}
	for range n {
		c, err := net.Dial("tcp", addr)
		if err != nil {
			closeAll()
			return nil, nil, err
		}
		_ = c.SetDeadline(time.Now().Add(length + grace)) // fails only when closed
		conns = append(conns, &conn{Conn: c, buffer: make([]byte, answerBytes)})
	}
	return conns, closeAll, nil
}

func (c *conn) get(id int64) (answer, error) {
	c.request = append(c.request[:0], "GET /api/v1/products/"...)
	c.request = strconv.AppendInt(c.request, id, 10)
	c.request = append(c.request, " HTTP/1.1\r\nHost: lab\r\n\r\n"...)
	if _, err := c.Write(c.request); err != nil {
		return answer{}, err
	}
	for filled := 0; filled < len(c.buffer); {
		n, err := c.Read(c.buffer[filled:])
		if err != nil {
			return answer{}, err
		}
		filled += n
		if a, whole, err := parse(c.buffer[:filled]); whole || err != nil {
			return a, err
		}
	}
	return answer{}, fmt.Errorf("the answer is over %d bytes", answerBytes)
}

func parse(received []byte) (a answer, whole bool, err error) {
	head, body, whole := bytes.Cut(received, []byte("\r\n\r\n"))
	if !whole {
		return answer{}, false, nil
	}
	_, rest, found := bytes.Cut(head, []byte("Content-Length: "))
	if !found {
		return answer{}, false, errNotHTTP
	}
	digits, _, _ := bytes.Cut(rest, []byte("\r"))
	length, lengthErr := strconv.Atoi(string(digits))
	status, statusErr := strconv.Atoi(string(head[len("HTTP/1.1 "):][:3]))
	if lengthErr != nil || statusErr != nil {
		return answer{}, false, errNotHTTP
	}
	return answer{status, bytes.Contains(head, []byte("fwd=miss")), bytes.Contains(head, []byte("X-Cache: HIT")), body}, len(body) >= length, nil
}
