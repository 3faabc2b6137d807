package web

import (
	"errors"
	"math/rand/v2"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

// Deadlines are moved at random, also while a read and a write are waiting. Each
// must wait exactly as long as it does on a connection that is told of every move.
func TestLazyDeadlinesEndWaitsWhenPlainOnesDo(t *testing.T) {
	for seed := range uint64(200) {
		synctest.Test(t, func(t *testing.T) {
			plain := waitsOn(t, seed, func(conn net.Conn) net.Conn { return conn })
			lazy := waitsOn(t, seed, func(conn net.Conn) net.Conn { return newLazyConn(conn) })
			if lazy != plain {
				t.Errorf("seed %d: the read and the write took %v, want %v", seed, lazy, plain)
			}
		})
	}
}

func waitsOn(t *testing.T, seed uint64, wrap func(net.Conn) net.Conn) (took [2]time.Duration) {
	silent, socket := net.Pipe()
	defer silent.Close()
	conn, random := wrap(socket), rand.New(rand.NewPCG(seed, 0))
	defer conn.Close()
	setters := []func(time.Time) error{conn.SetReadDeadline, conn.SetWriteDeadline, conn.SetDeadline}
	move := func(times int) {
		for range times {
			to := time.Now().Add(time.Duration(random.IntN(12)-1) * time.Second)
			if random.IntN(4) == 0 {
				to = time.Time{}
			}
			_ = setters[random.IntN(len(setters))](to) // a failure would show in the waits
			time.Sleep(time.Duration(random.IntN(3))*time.Second + time.Millisecond)
		}
	}

	move(5)
	began := time.Now()
	for i, wait := range []func([]byte) (int, error){conn.Read, conn.Write} {
		go func() {
			if _, err := wait(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
				t.Errorf("seed %d: got %v, want a time-out", seed, err)
			}
			took[i] = time.Since(began)
		}()
	}
	synctest.Wait()
	move(5)
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	time.Sleep(time.Hour)
	synctest.Wait()
	return took
}
