package redisconn

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9"
)

// ErrNotProxied is the answer to a command that was not sent, since the server
// is a proxy that would have hung up on it.
var ErrNotProxied error = replyError("ERR unknown command: the proxy does not pass it on")

// A replyError counts, with go-redis, as one that the server sent.
type replyError string

func (e replyError) Error() string { return string(e) }
func (replyError) RedisError()     {}

// proxyHook lets a client work through a proxy such as nutcracker, which closes
// the connection at a command that it does not know. go-redis begins every
// connection with HELLO, and does without it only if it gets an error in reply.
type proxyHook struct {
	options *redis.Options
	proxied atomic.Bool
}

func (*proxyHook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (h *proxyHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if cmd.Name() != "hello" {
			return h.resend(func() error { return h.send(ctx, cmd, next) })
		}
		err := h.send(ctx, cmd, next)
		if isHangUp(err) && h.hangsUpOnHello(ctx) {
			h.proxied.Store(true)
		}
		return err
	}
}

func (h *proxyHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		return h.resend(func() error { return next(ctx, cmds) })
	}
}

func (h *proxyHook) send(ctx context.Context, cmd redis.Cmder, next redis.ProcessHook) error {
	if name := cmd.Name(); h.proxied.Load() && (name == "hello" || name == "client" || name == "scan") {
		return ErrNotProxied
	}
	return next(ctx, cmd)
}

// resend repeats a call during which the proxy was recognised. Until then no
// connection got past HELLO, so nothing is run twice.
func (h *proxyHook) resend(call func() error) error {
	known := h.proxied.Load()
	err := call()
	if !known && h.proxied.Load() && isHangUp(err) {
		return call()
	}
	return err
}

// hangsUpOnHello tells such a proxy from a server that has just gone away: on
// one new connection, it answers PING and not HELLO.
func (h *proxyHook) hangsUpOnHello(ctx context.Context) bool {
	conn, err := h.options.Dialer(ctx, h.options.Network, h.options.Addr)
	if err != nil {
		return false
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	_ = conn.SetDeadline(time.Now().Add(h.options.ReadTimeout)) // if this fails, so does the write

	replies := bufio.NewReader(conn)
	ask := func(command string) error {
		if _, err := io.WriteString(conn, command); err != nil {
			return err
		}
		_, err := replies.ReadString('\n')
		return err
	}
	const ping, hello = "*1\r\n$4\r\nPING\r\n", "*1\r\n$5\r\nHELLO\r\n"
	// PING goes twice, since a server that is full sends one error and hangs up.
	return errors.Join(ask(ping), ask(ping)) == nil && isHangUp(ask(hello))
}

func isHangUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)
}
