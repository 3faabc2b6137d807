package watch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// eventBuffer is how many events may wait while the session talks to Redis. More
// wait in Redis, which disconnects at its own limit and so causes a blind period.
const eventBuffer = 4096

// A session is one unbroken subscription to one primary. All of its work is
// done on one goroutine, in the order in which Redis sent the events.
type session struct {
	*nodeWatcher
	client       *redis.Client
	subscription *redis.PubSub
	// refused holds the optional commands that this server will not run.
	refused map[string]bool

	probe     probe
	deadlines *deadlines
	pairs     pairs

	candidates           []candidate // seen, and not yet reported
	reportTimer          *time.Timer
	reportedAt, listedAt time.Time
	// restoredAt is when the server's count of RESTORE calls last rose.
	restoredAt time.Time
	// enabledAt is when this session last switched notifications on.
	enabledAt time.Time
}

// An event is a keyspace event, or with no key, the answer to a PING.
type event struct {
	key, name string
	at        time.Time
}

// Channels returns the patterns that a watcher subscribes to. An ACL must list
// them exactly so.
func Channels(db int, prefix string) []string {
	return []string{channelPrefix(db) + Pattern(prefix), channelPrefix(db) + Pattern(CanaryPrefix)}
}

// Pattern returns the Redis glob for all keys that begin with prefix.
func Pattern(prefix string) string {
	return strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`).Replace(prefix) + "*"
}

func channelPrefix(db int) string { return fmt.Sprintf("__keyspace@%d__:", db) }

// runSession returns why the session ended.
func runSession(ctx context.Context, node *nodeWatcher) error {
	s := &session{
		nodeWatcher: node, client: redis.NewClient(nodeOptions(node.config.Redis, node.addr)), refused: map[string]bool{},
		deadlines: newDeadlines(), pairs: newPairs(), reportTimer: time.NewTimer(time.Hour),
	}
	s.probe.lastAnswered = time.Now()
	s.subscription = s.client.PSubscribe(ctx)

	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	workers.Go(func() {
		<-ctx.Done() // a context does not interrupt a read, but closing does
		_ = s.subscription.Close()
		_ = s.client.Close()
	})

	if err := s.subscribe(ctx); err != nil {
		return err
	}
	events, broken := make(chan event, eventBuffer), make(chan error, 1)
	workers.Go(func() {
		broken <- s.receive(ctx, events)
		close(events)
	})
	return s.serve(ctx, events, broken)
}

func (s *session) subscribe(ctx context.Context) error {
	if s.server.runID == "" {
		s.canary.forget() // without a run id, a restart would look like a flush
	}
	if err := s.inspect(ctx); err != nil {
		return err
	}
	if err := s.subscription.PSubscribe(ctx, s.prefixes.channels(s.config.Redis.DB)...); err != nil {
		return err
	}
	_, err := s.subscription.ReceiveTimeout(ctx, silenceTimeout)
	return err
}

// receive stops at the first error. go-redis would reconnect, and its Channel
// would hide the gap and drop what it cannot deliver.
func (s *session) receive(ctx context.Context, events chan<- event) error {
	channel := channelPrefix(s.config.Redis.DB)
	for {
		reply, err := s.subscription.Receive(ctx)
		if err != nil {
			return err
		}
		e := event{at: time.Now()}
		switch reply := reply.(type) {
		case *redis.Message:
			e.key, e.name = strings.TrimPrefix(reply.Channel, channel), reply.Payload
		case *redis.Subscription:
			continue
		}
		select {
		case events <- e:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *session) serve(ctx context.Context, events <-chan event, broken <-chan error) error {
	ticker := time.NewTicker(s.config.ProbeInterval)
	defer ticker.Stop()
	// Silence is counted in ticks, so that a pause of this process is not
	// blamed on Redis.
	var silence time.Duration

	err := s.startProbe(ctx)
	for err == nil {
		select {
		case e, open := <-events:
			silence = 0
			if open {
				err = s.handle(ctx, e)
			} else {
				_ = s.reportCandidates(ctx) // if it fails, the blind period covers these events
				err = <-broken
			}
		case <-s.reportTimer.C:
			err = s.reportCandidates(ctx)
		case <-ticker.C:
			if silence += s.config.ProbeInterval; silence > silenceTimeout {
				err = errors.New("no answer for " + silenceTimeout.String())
			} else if s.probe.sent.IsZero() {
				err = s.startProbe(ctx)
			}
		}
	}
	return err
}

// optionally runs a command that the watcher can do without. Once refused, it
// is not sent again in this session.
func (s *session) optionally(command string, run func() error) error {
	if s.refused[command] {
		return nil
	}
	err := run()
	if redis.IsPermissionError(err) || isUnsupported(err) {
		s.refused[command] = true
		s.config.Log.Debug("the watcher does without a command", "node", s.addr, "command", command, "error", err)
		return nil
	}
	return err
}
