package admin

import (
	"io"
	"net/http"
	"time"

	"github.com/shelflife/shelflife/internal/problem"
)

// maxStall is shorter than the next import's wait for a slot.
const maxStall = 15 * time.Second

// stallReader fails a request's body once it has been silent for maxStall, so
// that a client which stops sending does not keep its slot.
type stallReader struct {
	body       io.Reader
	connection *http.ResponseController
}

func (r stallReader) Read(p []byte) (int, error) {
	// Setting a deadline for each read would lift the server's own, for the whole request.
	timer := time.AfterFunc(maxStall, func() { _ = r.connection.SetReadDeadline(time.Now()) })
	n, err := r.body.Read(p)
	if !timer.Stop() {
		return n, problem.Malformed("upload_stalled", "The rest of the file did not arrive. Nothing was changed.")
	}
	return n, err
}
