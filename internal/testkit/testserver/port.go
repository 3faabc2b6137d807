package testserver

import (
	"math/rand/v2"
	"net"
	"strconv"
	"testing"
)

// FreeAddr returns a loopback address that is this test's to listen on, also
// after its server has been stopped for a while.
func FreeAddr(t testing.TB) string {
	t.Helper()
	addr, release := reserveAddr(t)
	t.Cleanup(release)
	return addr
}

// reserveAddr picks a port below those that the system gives to outgoing
// connections. Holding the UDP port of the same number keeps other test
// processes from picking it too.
func reserveAddr(t testing.TB) (addr string, release func()) {
	t.Helper()
	for range 1000 {
		addr := net.JoinHostPort("127.0.0.1", strconv.Itoa(20000+rand.IntN(12000)))
		reservation, err := net.ListenPacket("udp", addr)
		if err != nil {
			continue
		}
		if probe, err := net.Listen("tcp", addr); err == nil {
			_ = probe.Close()
			return addr, func() { _ = reservation.Close() }
		}
		_ = reservation.Close()
	}
	t.Fatal("no free loopback port")
	return "", nil
}

// Port returns the port of a host:port address.
func Port(addr string) string {
	_, port, _ := net.SplitHostPort(addr)
	return port
}
