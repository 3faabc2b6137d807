package admin

import (
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shelflife/shelflife/internal/problem"
)

// onConnection gives a ResponseController the deadlines of a connection.
type onConnection struct {
	http.ResponseWriter
	conn net.Conn
}

func (w onConnection) SetReadDeadline(t time.Time) error { return w.conn.SetReadDeadline(t) }

func TestASlowUploadIsReadUntilItStalls(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		client, server := net.Pipe()
		defer client.Close()
		go func() {
			for range 3 {
				time.Sleep(maxStall - time.Second)
				_, _ = io.WriteString(client, "A,1\n")
			}
		}()
		read, err := io.ReadAll(stallReader{server, http.NewResponseController(onConnection{conn: server})})
		if string(read) != "A,1\nA,1\nA,1\n" || !problem.HasCode(err, "upload_stalled") {
			t.Errorf("read %q: %v", read, err)
		}
	})
}
