package embedredis_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/embedredis"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func start(t *testing.T) (*embedredis.Server, redis.UniversalClient) {
	t.Helper()
	server, err := embedredis.Start("127.0.0.1:0")
	testserver.Must(t, err)
	t.Cleanup(server.Close)
	return server, testserver.OpenRedis(t, server.URL())
}

func TestKeysExpireByThemselves(t *testing.T) {
	t.Parallel()
	_, client := start(t)
	written := time.Now()
	testserver.Must(t, client.SetEx(t.Context(), "k", "v", time.Second).Err())
	testserver.Eventually(t, "the key to expire", func() bool { return errors.Is(client.Get(t.Context(), "k").Err(), redis.Nil) })
	if lived := time.Since(written); lived < time.Second/2 {
		t.Errorf("the key lived %s", lived)
	}
}

// eventsOf runs the same commands on any server, and returns what it announces.
func eventsOf(t *testing.T, client redis.UniversalClient) (events []string) {
	t.Helper()
	subscription := client.PSubscribe(t.Context(), "__keyspace@0__:*")
	defer subscription.Close()
	_, err := subscription.Receive(t.Context())
	testserver.Must(t, err)

	conn := client.(*redis.Client).Conn()
	defer conn.Close()
	for _, command := range []string{
		"DEL absent", "EXPIRE absent 5", "RENAME absent b", "SETEX a 0 v", "DEL", "SETEX a 100 v", "SET a v NX",
		"GETEX a", "EXPIRE a 50", "PERSIST a", "SET b v EX 100", "RENAME a c", "DEL b absent c c",
		"MULTI", "SET d v", "DISCARD", "SET d v", "MULTI", "DEL d", "EXEC",
		"EVAL redis.call('SETEX',KEYS[1],9,'v');return(redis.call('DEL',KEYS[1])) 1 e", "SET end v",
	} {
		var args []any
		for word := range strings.FieldsSeq(command) {
			args = append(args, word)
		}
		conn.Do(t.Context(), args...) // some are meant to fail
	}
	for !slices.Contains(events, "end set") {
		message, err := subscription.ReceiveMessage(t.Context())
		testserver.Must(t, err)
		events = append(events, strings.TrimPrefix(message.Channel, "__keyspace@0__:")+" "+message.Payload)
	}
	return events
}

func TestEventsAreThoseOfARealRedis(t *testing.T) {
	t.Parallel()
	_, client := start(t)
	if got, want := eventsOf(t, client), eventsOf(t, testserver.StartRedis(t).Client); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestTheRogueDeletesOnlySomeEntries(t *testing.T) {
	t.Parallel()
	server, client := start(t)
	for i := range 25 {
		testserver.Must(t, client.SetEx(t.Context(), fmt.Sprint("product:", i), "v", time.Hour).Err())
	}
	testserver.Must(t, client.SetEx(t.Context(), "lock:1", "v", time.Hour).Err())

	for _, want := range []int{20, 5, 0} {
		if got, err := server.PlayRogue(t.Context(), "product:"); got != want || err != nil {
			t.Errorf("deleted %d (%v), want %d", got, err, want)
		}
	}
	if list := client.ClientList(t.Context()).Val(); !strings.Contains(list, "name=demo-rogue-caller") {
		t.Errorf("the client list is %q", list)
	}
}

func TestOnlyLoopbackIsAllowed(t *testing.T) {
	t.Parallel()
	if _, err := embedredis.Start(":0"); err == nil || !strings.Contains(err.Error(), "only on loopback") {
		t.Errorf("got %v", err)
	}
}
