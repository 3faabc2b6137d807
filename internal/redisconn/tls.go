package redisconn

import (
	"context"
	"crypto/tls"
	"net"
	"syscall"

	"github.com/redis/go-redis/v9"
)

// checkIdleTLS makes go-redis check a TLS connection before each use, as it
// does a plain one. Otherwise each connection that the server has closed for
// being idle costs a failed command.
func checkIdleTLS(options *redis.UniversalOptions) {
	// Under RESP3 the check reads what it finds, and would block on a TLS record
	// that holds no data. Under RESP2 it drops the connection.
	options.Protocol = 2
	dial := redis.NewDialer(options.Simple())
	options.Dialer = func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dial(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		return checkableConn{conn.(*tls.Conn)}, nil
	}
}

// checkableConn exposes the socket beneath TLS, at which go-redis peeks.
type checkableConn struct{ *tls.Conn }

func (c checkableConn) SyscallConn() (syscall.RawConn, error) {
	return c.NetConn().(*net.TCPConn).SyscallConn()
}
