package watch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// CanaryPrefix begins the names of the keys that watchers write.
const CanaryPrefix = "shelflife:canary:"

const canaryTTL = time.Minute

// A canary is two keys written in turn. Each probe writes one before it checks
// the other, so there is no instant at which a flush would leave no trace.
type canary struct {
	keys   [2]string
	writes int
	// before is the server as it was just before the last write; zero if there
	// is no write to check.
	before serverInfo
	// lastEvents holds the last two events of each key.
	lastEvents map[string][2]string
}

func newCanary(slots slots) canary {
	// Each watcher has its own keys. With shared ones, one watcher's write would hide a flush from another.
	name := fmt.Sprintf("%s{%s}:%s:", CanaryPrefix, slots.randomTag(), rand.Text()[:8])
	return canary{keys: [2]string{name + "a", name + "b"}, lastEvents: map[string][2]string{}}
}

func (c *canary) current() string  { return c.keys[c.writes%2] }
func (c *canary) previous() string { return c.keys[(c.writes+1)%2] }

func (c *canary) forget() { c.before = serverInfo{} }

func (c *canary) record(e event) {
	if e.key == c.keys[0] || e.key == c.keys[1] {
		c.lastEvents[e.key] = [2]string{c.lastEvents[e.key][1], e.name}
	}
}

// echoed reports whether both events of the last SETEX have arrived.
func (c *canary) echoed() bool {
	events := c.lastEvents[c.current()]
	return events[0] == "expire" || events == [2]string{"set", "expire"}
}

// lossExplained reports whether an event, such as "evicted", explains why the
// previous key has gone.
func (c *canary) lossExplained() bool {
	last := c.lastEvents[c.previous()][1]
	return last != "" && last != "set" && last != "expire"
}

// renewCanary writes one key and checks the other.
func (s *session) renewCanary(ctx context.Context) error {
	c := &s.canary
	c.writes++
	delete(c.lastEvents, c.current())
	pipe := s.client.Pipeline()
	write := pipe.SetEx(ctx, c.current(), c.writes, canaryTTL)
	check := pipe.Get(ctx, c.previous())
	if _, err := pipe.Exec(ctx); err != nil && !isRedisError(err) {
		return err
	}

	before := c.before
	c.before = s.server
	for _, err := range []error{write.Err(), check.Err()} {
		if err == nil || errors.Is(err, redis.Nil) {
			continue
		}
		_, moving := redirection(err)
		s.probe.failure = &blindError{cause: Refused, detail: "canary: " + err.Error(), transient: moving}
		if c.forget(); moving {
			*c = newCanary(*s.slots.Load())
		}
		return nil
	}
	if check.Val() == strconv.Itoa(c.writes-1) || time.Since(before.at) > canaryTTL-silenceTimeout {
		return nil
	}

	if err := s.inspect(ctx); err != nil {
		return err
	}
	s.probe.flush = flushBetween(before, s.server)
	return nil
}

// flushBetween names the command that could have removed the canary, if any ran.
func flushBetween(before, after serverInfo) string {
	if after.stats == nil {
		return "flush"
	}
	for _, command := range []string{"flushall", "flushdb", "swapdb"} {
		if before.calls(command) != after.calls(command) {
			return command
		}
	}
	return ""
}
