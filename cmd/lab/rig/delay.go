package rig

import (
	"bytes"
	"io"
	"net"
	"sync/atomic"
	"time"
)

// Delay stands between a deployment and its Redis, and makes replies late. As
// distance would, it holds each back for the same time, however many there are.
type Delay struct {
	listener net.Listener
	by       atomic.Int64
}

func startDelay(redis string) (d *Delay, err error) {
	d = &Delay{}
	d.listener, err = relayTo(redis, d.relay)
	return d, err
}

// Set changes how late replies are. It begins at zero.
func (d *Delay) Set(by time.Duration) { d.by.Store(int64(by)) }

func (d *Delay) relay(client, server net.Conn) {
	type reply struct {
		data []byte
		due  time.Time
	}
	replies := make(chan reply, 1024)
	go func() {
		_, _ = io.Copy(server, client) // until either closes
		_ = server.Close()
	}()
	go func() {
		defer close(replies)
		buffer := make([]byte, 64<<10)
		for n, err := server.Read(buffer); err == nil; n, err = server.Read(buffer) {
			replies <- reply{bytes.Clone(buffer[:n]), time.Now().Add(time.Duration(d.by.Load()))}
		}
	}()
	for r := range replies {
		time.Sleep(time.Until(r.due))
		_, _ = client.Write(r.data) // a client that has gone ends the copy above
	}
}

// relayTo listens on loopback, and gives each client a connection to the server.
// Both are closed when relay returns.
func relayTo(addr string, relay func(client, server net.Conn)) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer client.Close()
				if server, err := net.Dial("tcp", addr); err == nil {
					defer server.Close()
					relay(client, server)
				}
			}()
		}
	}()
	return listener, nil
}
