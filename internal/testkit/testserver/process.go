package testserver

import (
	"bytes"
	"cmp"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Program returns the path of a program that tests need: the one named by the
// environment variable if that is set, else the first of names to be found.
func Program(t testing.TB, variable string, names ...string) string {
	t.Helper()
	if chosen := os.Getenv(variable); chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		// Debian keeps servers in /usr/sbin, which only root has on its PATH.
		for _, candidate := range []string{name, filepath.Join("/usr/sbin", name)} {
			if path, err := exec.LookPath(candidate); err == nil {
				return path
			}
		}
	}
	t.Fatalf("%s is not installed: run `make test`, or set %s to its path", names[0], cmp.Or(variable, "PATH"))
	return ""
}

// Process is a running program.
type Process struct {
	cmd    *exec.Cmd
	output lockedBuffer
	exited chan struct{}
}

// StartProcess runs cmd, and kills it when the test ends.
func StartProcess(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := startProcess(t, cmd)
	t.Cleanup(p.Kill)
	return p
}

func startProcess(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	dieWithParent(cmd)
	Must(t, cmd.Start())
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // being killed is the usual end
	}()
	return p
}

// WaitFor waits until ready reports true, and fails if the process ends first.
func (p *Process) WaitFor(t testing.TB, ready func() bool) {
	t.Helper()
	Eventually(t, p.cmd.Path+" to be ready", func() bool {
		select {
		case <-p.exited:
			t.Fatalf("%s ended early:\n%s", p.cmd.Path, p.Output())
		default:
		}
		return ready()
	})
}

// WaitForListener waits until the process accepts connections on addr.
func (p *Process) WaitForListener(t testing.TB, addr string) {
	t.Helper()
	p.WaitFor(t, func() bool {
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	})
}

// Kill ends the process as a crash would, and waits until it is gone.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.exited
}

// Terminate asks the process to stop, waits, and returns its exit code.
func (p *Process) Terminate() int {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

// Wait waits for the process to end by itself, and returns its exit code.
func (p *Process) Wait(t testing.TB) int {
	t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		t.Fatalf("%v is still running:\n%s", p.cmd.Args, p.Output())
	}
	return p.cmd.ProcessState.ExitCode()
}

// Freeze pauses the process. Its connections stay open and get no answer.
func (p *Process) Freeze() { _ = p.cmd.Process.Signal(syscall.SIGSTOP) }

// Thaw undoes Freeze.
func (p *Process) Thaw() { _ = p.cmd.Process.Signal(syscall.SIGCONT) }

// Output returns all that the process has printed so far.
func (p *Process) Output() string { return p.output.String() }

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
