package cachesvc

import (
	"context"
	"encoding/json"
	"time"
)

// ID is the type of what names a row.
type ID interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~string
}

// Source says where rows come from and how they are stored. Only Load is
// required.
type Source[K ID, V any] struct {
	// Load reads rows from the primary database, never from a replica or
	// another cache. It leaves out ids that do not exist, and returns when ctx
	// ends. The context belongs to no caller of the cache.
	Load func(ctx context.Context, ids []K) (map[K]Row[V], error)

	// Index feeds the Bloom filter. Without one there is no filter.
	Index Index[K]

	// Changes reads a change log, which lets a local copy last until its entry is
	// due for a refresh. Without one, a copy lasts a local lag.
	//
	// It calls changed, in any order, for every change that committed after
	// cursor and before the call, and returns the next cursor. Given the empty
	// cursor, it starts with every row of which Redis may hold an older version.
	// If it cannot go on from cursor, as after a restore, it returns the empty one.
	// After an error it gets the same cursor again. Like Load, it reads the primary.
	Changes func(ctx context.Context, cursor string, changed func(id K, version int64)) (next string, err error)

	// Codec turns values into bytes and back. The default is encoding/json.
	Codec Codec[V]

	// Format ends every key; the default is "v1". Change it with the encoding,
	// and old entries expire unread.
	Format string

	// Owner names the database behind Load. An entry that another owner wrote
	// is a miss, so caches that share a prefix by mistake never mix their rows.
	Owner string

	// Origins tells the database from its copies, which have the same Owner.
	// Without it, their entries are taken for its own.
	Origins Origins
}

// Origins names the servers that hold one database, as after a failover. Its
// methods are called on the read path, and must not block.
type Origins interface {
	// Own is written into each entry that this cache fills.
	Own() uint32
	// Accepts is asked of each entry, with the time since it was stored. The origin
	// is 0 if its writer had no Origins. An entry that it refuses is a miss.
	Accepts(origin uint32, age time.Duration) bool
}

type anyOrigin struct{}

func (anyOrigin) Own() uint32                        { return 0 }
func (anyOrigin) Accepts(uint32, time.Duration) bool { return true }

// Row is what [Source].Load found for one id.
type Row[V any] struct {
	Value V
	// Version rises with each change to the row. [Cache.Look] reports it.
	Version int64
	// Withdrawn marks a row that exists but must be answered as not found.
	Withdrawn bool
	// Err fails the reads of this id and spares the rest of its group.
	Err error
}

// Index lists the ids that exist, withdrawn ones too.
type Index[K ID] interface {
	// Created reads a counter that every transaction which creates rows raises.
	Created(ctx context.Context) (int64, error)
	// All calls add for every id.
	All(ctx context.Context, add func(K)) error
	// Since calls add for at least the ids created after the counter read created.
	Since(ctx context.Context, created int64, add func(K)) error
}

// Codec is the stored form of a value. Decode runs once for each read of
// Redis, not for each call, and may keep data.
type Codec[V any] interface {
	Encode(value V) ([]byte, error)
	Decode(data []byte) (V, error)
}

type jsonCodec[V any] struct{}

func (jsonCodec[V]) Encode(value V) ([]byte, error) { return json.Marshal(value) }

func (jsonCodec[V]) Decode(data []byte) (value V, err error) {
	err = json.Unmarshal(data, &value)
	return value, err
}
