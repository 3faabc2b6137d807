package publish_test

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// Products from firstTampered up are made by SQL, and one batch gives them tamperedPrice.
const (
	firstTampered = 1_000_000
	tamperedPrice = "7.00"
)

// misled are the instances that have the wrong servers. They act only in their moves.
type misled struct {
	clone, onDatabaseReplica, onRedisReplica *instance

	mu           sync.Mutex // held for the whole of a move on the Redis replica
	redisReplica *testserver.Redis
	nowhere      string
	lastPlayed   time.Time
}

func (h *history) startMisled() {
	t, m := h.t, &h.misled
	r := h.rig
	r.source = r.asClone
	m.clone = r.start(t)

	// This replica lags for ever. Its entries would pass for the primary's.
	replica := testserver.OpenDatabase(t, database.Config{URL: testserver.StartMariaDB(t).NewDatabase(t)})
	testserver.Must(t, catalog.NewStore(replica).Seed(t.Context(), h.products, nil))
	lagging, err := detail.NewSource(t.Context(), replica)
	testserver.Must(t, cmp.Or(err, replica.Exec("SET GLOBAL read_only = 1").Error))
	r.source = func(source *detail.Source) { source.Load, source.Index = lagging.Load, lagging.Index }
	m.onDatabaseReplica = r.start(t)

	m.redisReplica, m.nowhere = h.rig.redis.StartReplica(t), testserver.FreeAddr(t)
	r.source, r.redis = nil, m.redisReplica
	m.onRedisReplica = r.start(t)
}

func (h *history) insertBySQL(in *instance) error {
	return h.tamper(in, func(int64) error { return nil })
}

// restoreOneProduct leaves an entry in Redis whose version the next edit makes again.
func (h *history) restoreOneProduct(in *instance) error {
	return h.tamper(in, func(id int64) error {
		_ = in.cache.Refresh(h.t.Context(), []int64{id}) // if it fails, this is a plain insert
		return in.db.Exec("UPDATE shelflife_products SET version = 1 WHERE id = ?", id).Error
	})
}

// tamper inserts a product by SQL, lets then go round Shelflife too, and reprices it.
func (h *history) tamper(in *instance, then func(id int64) error) error {
	id := firstTampered + h.lastTampered.Add(1)
	if err := cmp.Or(in.db.Exec(insertProduct, id, fmt.Sprint("SQL-", id), 2).Error, then(id)); err != nil {
		return err
	}
	b, err := in.batches.Submit(h.t.Context(), historian, h.options(), batch.Item{ID: id, Set: catalog.Patch{catalog.FieldPrice: tamperedPrice}})
	h.mu.Lock()
	h.tampered[id] = b.ID
	h.mu.Unlock()
	return h.note(b, err)
}

func (h *history) fillFromClone(*instance) error {
	if h.misled.clone.cache.Refresh(h.t.Context(), h.pick(20)) != nil {
		return errNothingToActOn
	}
	return nil
}

func (h *history) readDatabaseReplica(*instance) error {
	_ = h.misled.onDatabaseReplica.cache.Refresh(h.t.Context(), h.pick(20)) // the judge sees whatever it stores
	for _, id := range h.pick(10) {
		h.request(h.misled.onDatabaseReplica, id)
	}
	return nil
}

// readRedisReplica serves customers from a replica whose link has stalled. It is
// rare, since no time is earlier than the ceiling meanwhile.
func (h *history) readRedisReplica(in *instance) error {
	ctx, m := h.t.Context(), &h.misled
	if !m.mu.TryLock() {
		return errNothingToActOn
	}
	defer m.mu.Unlock()
	h.mu.Lock()
	tooSoon := h.rows < *historyRows/2 && h.rows < 10_000 || time.Since(m.lastPlayed) < time.Minute
	h.mu.Unlock()
	if tooSoon {
		return errNothingToActOn
	}
	m.lastPlayed = time.Now()

	follow := func(addr string) error {
		return m.redisReplica.Client.Do(ctx, "REPLICAOF", "127.0.0.1", testserver.Port(addr)).Err()
	}
	if err := cmp.Or(follow(m.nowhere), in.WithdrawTimes(ctx, publish.RedisReplica)); err != nil {
		return err
	}
	for end := time.Now().Add(1500 * time.Millisecond); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		h.request(m.onRedisReplica, h.pick(16)...)
	}
	// Nobody reads the replica now, so the doubt need not run its course.
	return cmp.Or(follow(h.rig.redis.Addr), in.db.Exec("DELETE FROM shelflife_promise_doubts").Error)
}
