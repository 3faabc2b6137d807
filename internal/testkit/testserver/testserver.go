// Package testserver starts real, throwaway servers for tests, on free
// loopback ports. A missing program fails the test: nothing is skipped.
package testserver

import (
	"log/slog"
	"os"
	"sync"
	"testing"
	"time"
)

// Main runs a package's tests, and then stops the servers that they shared.
// Call it from TestMain.
func Main(m *testing.M) {
	code := m.Run()
	for _, stop := range atExit.stops {
		stop()
	}
	os.Exit(code)
}

var atExit struct {
	sync.Mutex
	stops []func()
}

// AtExit has Main call stop when the package's tests have ended.
func AtExit(stop func()) {
	atExit.Lock()
	defer atExit.Unlock()
	atExit.stops = append(atExit.stops, stop)
}

// Patience is how long a test waits for something that should come at once.
// It is generous, because it is only ever used up by a test that fails.
const Patience = 45 * time.Second

// Eventually waits until condition holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := 5 * time.Millisecond; !condition(); pause = min(2*pause, 50*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(pause)
	}
}

// Logger returns a logger whose lines appear with the test's own output.
func Logger(t testing.TB) *slog.Logger {
	return slog.New(slog.NewTextHandler(t.Output(), nil))
}

// Must fails the test at once if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
