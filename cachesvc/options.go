package cachesvc

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// Options set a cache up. Redis and Prefix are required.
type Options struct {
	// Redis is a single server, Sentinel or Cluster. It must have
	// ContextTimeoutEnabled set, and must read from primaries only.
	Redis redis.UniversalClient
	// Unsharded promises that one server holds every key, with no proxy to part
	// them, so that a call of a script may name many entries. It pays where a
	// call is dear, as in miniredis. Behind a sharding proxy it breaks Look.
	Unsharded bool
	// Prefix begins every key, as in "product:detail:".
	Prefix string

	// Lifetimes is called before each read of Redis and each fill, so its answer
	// may change while the cache runs. Entries and local copies keep what they
	// were given. It must be quick. The default is DefaultLifetimes.
	Lifetimes func() Lifetimes

	// ShortCopies ends every local copy with its local lag. The Source's Changes is
	// then read only while stale answers are allowed, to keep replaced rows out of them.
	ShortCopies bool

	Limits   Limits       // DefaultLimits when left zero
	Observer Observer     // optional
	Logger   *slog.Logger // slog.Default when nil
	// BaseContext, if set, gives its values to the background work, and so to
	// the calls of Index. That work ends with Close, not with the context.
	BaseContext func() context.Context
}

// Limits bound what a cache asks of memory, Redis and the database. Each holds
// for one instance.
type Limits struct {
	// LocalBytes bounds the local copies. Zero switches them off.
	LocalBytes int64
	// RedisTimeout bounds one round trip, and also a read's wait for a pipeline
	// when all are busy. Past it the database answers.
	RedisTimeout time.Duration
	// Lease is how long a fill has a key to itself, in whole seconds.
	Lease time.Duration
	// LeaseWait is how long a read waits for another's fill before it asks the
	// database itself.
	LeaseWait time.Duration
	// Queries is how many calls of Load may run at once.
	Queries int
	// QueueWait is how long a read waits for its turn before it is refused.
	QueueWait time.Duration
	// QueryTimeout bounds one call of Load.
	QueryTimeout time.Duration
}

// DefaultLimits suit a Redis and a database in the same data centre.
func DefaultLimits() Limits {
	return Limits{
		LocalBytes:   32 << 20,
		RedisTimeout: 250 * time.Millisecond,
		Lease:        3 * time.Second,
		LeaseWait:    250 * time.Millisecond,
		Queries:      8,
		QueueWait:    250 * time.Millisecond,
		QueryTimeout: 2 * time.Second,
	}
}

// Validate returns a [*SettingError] for the first field that cannot be used.
func (l Limits) Validate() error {
	switch {
	case l.LocalBytes < 0:
		return badSetting("LocalBytes", "must be 0 or more")
	case l.RedisTimeout <= 0:
		return badSetting("RedisTimeout", "must be more than 0, not %v", l.RedisTimeout)
	case l.LeaseWait < 0:
		return badSetting("LeaseWait", "must be 0 or more, not %v", l.LeaseWait)
	case l.Queries < 1:
		return badSetting("Queries", "must be at least 1, not %d", l.Queries)
	case l.QueueWait <= 0:
		return badSetting("QueueWait", "must be more than 0, not %v", l.QueueWait)
	case l.QueryTimeout <= 0:
		return badSetting("QueryTimeout", "must be more than 0, not %v", l.QueryTimeout)
	case l.Lease <= l.QueueWait+l.QueryTimeout || !wholeSeconds(l.Lease):
		// Fills that outlast their lease store nothing, so their queue would never drain.
		return badSetting("Lease", "must be whole seconds, more than the %v that a fill may queue and query, not %v",
			l.QueueWait+l.QueryTimeout, l.Lease)
	}
	return nil
}

// SettingError names a setting that cannot be used.
type SettingError struct {
	Setting string // the field's name, such as "Jitter"
	Reason  string
}

func (e *SettingError) Error() string { return "cachesvc: " + e.Setting + " " + e.Reason }

func badSetting(setting, format string, args ...any) error {
	return &SettingError{Setting: setting, Reason: fmt.Sprintf(format, args...)}
}

func (o Options) withDefaults() Options {
	if o.Lifetimes == nil {
		o.Lifetimes = DefaultLifetimes
	}
	if o.BaseContext == nil {
		o.BaseContext = context.Background
	}
	o.Limits = cmp.Or(o.Limits, DefaultLimits())
	o.Observer = cmp.Or[Observer](o.Observer, NopObserver{})
	o.Logger = cmp.Or(o.Logger, slog.Default())
	return o
}

func (o Options) validate() error {
	switch {
	case o.Redis == nil:
		return badSetting("Redis", "is required")
	case ignoresDeadlines(o.Redis):
		return badSetting("Redis", "must have ContextTimeoutEnabled set, or a frozen server stalls every read")
	case o.Prefix == "" || strings.ContainsAny(o.Prefix, "{}"):
		return badSetting("Prefix", "must be text without braces, not %q", o.Prefix)
	}
	return cmp.Or(o.Lifetimes().Validate(), o.Limits.Validate())
}

func ignoresDeadlines(client redis.UniversalClient) bool {
	switch client := client.(type) {
	case *redis.Client:
		return !client.Options().ContextTimeoutEnabled
	case *redis.ClusterClient:
		return !client.Options().ContextTimeoutEnabled
	}
	return false
}
