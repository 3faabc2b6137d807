package cachesvc

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"
)

// store is Redis as the cache uses it. Each method takes a group of keys, makes
// one round trip, and answers for each key apart, since in a cluster or behind a
// proxy some may fail and others not.
type store struct {
	client    redis.UniversalClient
	unsharded bool
	limits    Limits
	observer  Observer
	log       *slog.Logger

	errorLog, prefixLog rate.Sometimes

	whole *node // for a single server, and for keys whose node is not known
	mu    sync.Mutex
	nodes map[string]*node // by address
}

func newStore(options Options) *store {
	s := &store{
		client:    options.Redis,
		unsharded: options.Unsharded,
		limits:    options.Limits,
		nodes:     map[string]*node{},
		observer:  options.Observer,
		log:       options.Logger,
		errorLog:  rate.Sometimes{Interval: 10 * time.Second},
		prefixLog: rate.Sometimes{Interval: time.Minute},
	}
	s.whole = s.newNode("")
	return s
}

// connectTime is how long a read that is late may go on.
const connectTime = 2 * time.Second

// read gets entries with the time that each has left. It calls answer once, at the
// time limit if not before.
//
// A late trip is not cut off, because that closes its connection. A new one takes
// several round trips to open, so a slow Redis would never be reached again.
func (s *store) read(n *node, keys []string, answer func([]stored)) {
	failed := func(err error) []stored { return slices.Repeat([]stored{{err: err}}, len(keys)) }
	done, open := n.breaker.Allow()
	if open != nil {
		answer(failed(s.refused(len(keys), open)))
		return
	}
	var once sync.Once
	end := func(found []stored) {
		once.Do(func() {
			done(s.judge(len(keys), func(i int) *error { return &found[i].err }))
			answer(found)
		})
	}
	late := time.AfterFunc(s.limits.RedisTimeout, func() { end(failed(context.DeadlineExceeded)) })
	ctx, cancel := context.WithTimeout(context.Background(), s.limits.RedisTimeout+connectTime)
	defer cancel()
	found := s.get(ctx, keys)
	late.Stop()
	end(found)
}

func (s *store) get(ctx context.Context, keys []string) []stored {
	pipe := s.client.Pipeline()
	lefts, values := make([]*redis.DurationCmd, len(keys)), make([]*redis.StringCmd, len(keys))
	for i, key := range keys {
		// In this order, a fill between the two cannot lend its TTL to the old value.
		lefts[i], values[i] = pipe.PTTL(ctx, key), pipe.Get(ctx, key)
	}
	_, _ = pipe.Exec(ctx) // each command holds its own error

	found := make([]stored, len(keys))
	for i := range keys {
		raw, err := values[i].Bytes()
		switch left := lefts[i].Val(); {
		case lefts[i].Err() != nil:
			found[i].err = lefts[i].Err()
		case errors.Is(err, redis.Nil) || left == noKey: // go-redis leaves PTTL's -2 unscaled
		case err == nil || redis.HasErrorPrefix(err, "WRONGTYPE"):
			found[i] = stored{exists: true, raw: raw, left: left}
		default:
			found[i].err = err
		}
	}
	return found
}

type leaseRequest struct {
	key   string
	seen  []byte
	force bool // take the lease whatever the entry is
	// dueBelow, if set, refuses the lease while the entry has more than this left.
	dueBelow time.Duration
}

type leaseReply struct {
	granted bool
	stored  // if not granted, the entry that has replaced the one seen
}

// acquire takes the leases that are free.
func (s *store) acquire(token string, requests []leaseRequest) []leaseReply {
	calls := make([]call, len(requests))
	for i, c := range requests {
		calls[i] = call{key: c.key, args: []any{token, int64(s.limits.Lease / time.Second), c.seen, openingBytes, c.force, c.dueBelow.Milliseconds()}}
	}
	replies := make([]leaseReply, len(calls))
	for i, r := range s.runGuarded(acquireScript, calls) {
		replies[i] = leaseReply{granted: r.number == 1, stored: r.stored}
	}
	return replies
}

type write struct {
	key   string
	entry []byte
	ttl   time.Duration
}

type writeReply struct {
	fenced bool
	err    error
}

// write stores the entries whose leases still hold token, and frees those leases.
func (s *store) write(token string, writes []write) []writeReply {
	calls := make([]call, len(writes))
	for i, w := range writes {
		calls[i] = call{key: w.key, args: []any{token, int64(w.ttl / time.Second), w.entry}}
	}
	replies := make([]writeReply, len(calls))
	for i, r := range s.runGuarded(storeScript, calls) {
		replies[i] = writeReply{fenced: r.number == 0, err: r.err}
	}
	return replies
}

// A call is a script's work on one entry, and a reply is its result.
type (
	call struct {
		key  string
		args []any
	}
	reply struct {
		number int64
		stored
	}
)

// noKey is PTTL's answer for a key that does not exist.
const noKey = -2

// runGuarded makes one node's calls within the time limit, unless its breaker is open.
func (s *store) runGuarded(script script, calls []call) []reply {
	done, open := s.nodeOf(calls[0].key).breaker.Allow()
	if open != nil {
		return slices.Repeat([]reply{{stored: stored{err: s.refused(len(calls), open)}}}, len(calls))
	}
	ctx, cancel := context.WithTimeout(context.Background(), s.limits.RedisTimeout)
	defer cancel()
	replies := s.run(ctx, script, calls)
	done(s.judge(len(calls), func(i int) *error { return &replies[i].err }))
	return replies
}

// run makes the calls in one pipeline, and in a second for any node that does
// not know the script, as after a restart or a failover.
func (s *store) run(ctx context.Context, script script, calls []call) []reply {
	program, perCommand := script.one, 1
	if s.unsharded {
		program, perCommand = script.many, 64
	}
	chunks := slices.Collect(slices.Chunk(calls, perCommand))
	cmds := make([]*redis.Cmd, len(chunks))
	pipe := s.client.Pipeline()
	for i, chunk := range chunks {
		keys, args := flatten(chunk)
		cmds[i] = pipe.EvalSha(ctx, program.hash, keys, args...)
	}
	_, _ = pipe.Exec(ctx) // each command holds its own error
	for i, chunk := range chunks {
		if redis.HasErrorPrefix(cmds[i].Err(), "NOSCRIPT") {
			keys, args := flatten(chunk)
			cmds[i] = pipe.Eval(ctx, program.source, keys, args...)
		}
	}
	_, _ = pipe.Exec(ctx)

	replies := make([]reply, 0, len(calls))
	for i, chunk := range chunks {
		replies = append(replies, s.repliesOf(cmds[i], len(chunk))...)
	}
	return replies
}

func flatten(calls []call) (keys []string, args []any) {
	for _, c := range calls {
		keys, args = append(keys, c.key, leaseKey(c.key)), append(args, c.args...)
	}
	return keys, args
}

// repliesOf returns a reply for each of the n entries that cmd named.
func (s *store) repliesOf(cmd *redis.Cmd, n int) []reply {
	results, err := cmd.Slice()
	if !s.unsharded {
		results = []any{results}
	}
	if err == nil && len(results) != n {
		err = fmt.Errorf("a script answered for %d keys of %d", len(results), n)
	}
	if err != nil {
		return slices.Repeat([]reply{{stored: stored{err: err}}}, n)
	}
	replies := make([]reply, n)
	for i, result := range results {
		replies[i] = parseReply(result)
	}
	return replies
}

func parseReply(result any) reply {
	if parts, _ := result.([]any); len(parts) == 3 {
		number, ok1 := parts[0].(int64)
		left, ok2 := parts[1].(int64)
		raw, ok3 := parts[2].(string)
		if ok1 && ok2 && ok3 {
			return reply{number, stored{exists: left != noKey, raw: []byte(raw), left: time.Duration(left) * time.Millisecond}}
		}
	}
	return reply{stored: stored{err: fmt.Errorf("a script answered %v", result)}}
}

// refused counts n keys that an open breaker kept from Redis, and returns their error.
func (s *store) refused(n int, open error) error {
	for range n {
		s.observer.Happened(EventRedisError)
	}
	return fmt.Errorf("cachesvc: redis: %w", open)
}

// judge reports the errors of a round trip for n keys; errOf says where each is kept.
// It returns one for the breaker only if every key failed.
func (s *store) judge(n int, errOf func(i int) *error) (failure error) {
	failures := 0
	for i := range n {
		if err := errOf(i); *err != nil {
			*err = fmt.Errorf("cachesvc: redis: %w", *err)
			failure, failures = *err, failures+1
		}
	}
	if failures > 0 {
		s.report(failures, failure)
	}
	if failures < n {
		return nil
	}
	return failure
}

// report counts n keys that Redis has failed, and logs why.
func (s *store) report(n int, err error) {
	for range n {
		s.observer.Happened(EventRedisError)
	}
	s.errorLog.Do(func() { s.log.Warn("Redis failed; the database answers instead", "error", err) })
}

func (s *store) warnOfSharedPrefix(key string) {
	s.prefixLog.Do(func() {
		s.log.Error("another database's cache uses this key prefix; give each its own", "key", key)
	})
}
