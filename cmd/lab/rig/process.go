package rig

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// process is a program that the rig has started.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// start runs a program, with its output in a file, and waits until it is ready.
func (r *Rig) start(ctx context.Context, ready func() error, program string, args ...string) (*process, error) {
	log, err := os.CreateTemp(r.temp, filepath.Base(program)+"-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p := &process{cmd: command(context.WithoutCancel(ctx), program, args...), exited: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = log, log
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // being stopped is the usual end
	}()

	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for err := ready(); err != nil; err = ready() {
		if !p.running() || Sleep(ctx, 10*time.Millisecond) != nil {
			p.Kill()
			output, _ := os.ReadFile(log.Name()) // the error is worth having without it
			return nil, fmt.Errorf("%s did not start: %w\n%s", program, err, output)
		}
	}
	return p, nil
}

// command keeps the user's SHELFLIFE_ variables away from the contenders.
func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	dieWithParent(cmd)
	return cmd
}

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Kill ends the process as a crash would.
func (p *process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.exited
}

func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended already
	defer time.AfterFunc(20*time.Second, p.Kill).Stop()
	<-p.exited
}

// Usage is the processor time that the process has had, and its resident bytes.
func (p *process) Usage() (cpu time.Duration, resident int, err error) {
	proc, err := procfs.NewProc(p.cmd.Process.Pid)
	if err != nil {
		return 0, 0, err
	}
	stat, err := proc.Stat()
	return time.Duration(stat.CPUTime() * float64(time.Second)), stat.ResidentMemory(), err
}

// freeAddr picks a port below those that the system gives to outgoing
// connections. Holding the UDP port of the same number keeps other labs and
// tests from picking it too.
func (r *Rig) freeAddr() (addr, port string, err error) {
	for range 1000 {
		port = strconv.Itoa(20000 + rand.IntN(12000))
		addr = net.JoinHostPort("127.0.0.1", port)
		reservation, err := net.ListenPacket("udp", addr)
		if err != nil {
			continue
		}
		context.AfterFunc(r.life, func() { _ = reservation.Close() })
		if probe, err := net.Listen("tcp", addr); err == nil {
			return addr, port, probe.Close()
		}
	}
	return "", "", errors.New("no loopback port is free")
}

func listening(addr string) error {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	return conn.Close()
}

// find also looks in /usr/sbin, where Debian keeps servers.
func find(name string) (string, error) {
	for _, candidate := range []string{name, filepath.Join("/usr/sbin", name)} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed; `make lab` installs it", name)
}
