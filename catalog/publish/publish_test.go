package publish_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func within(t *testing.T, what string, got, from, to time.Time) {
	t.Helper()
	if got.Before(from) || got.After(to) {
		t.Errorf("%s is %v, want from %v to %v", what, got, from, to)
	}
}

func TestALookBringsEachTimeForward(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		r := newRig(t, db, 3, time.Hour)
		in := r.run(t)
		in.warm(1, 2)
		testserver.Must(t, r.redis.Client.Expire(t.Context(), in.cache.Key(2), time.Minute).Err())
		before := db.Now().Add(-time.Second)
		id := in.reprice(7, 1, 2, 3)
		progress := in.await(id, "the uncached product", func(p publish.Progress) bool { return p.Confirmed == 1 })
		after := db.Now().Add(time.Second)

		wait := in.cache.Limits().Lease + time.Hour + lag
		within(t, "the ceiling", progress.Ceiling, progress.AppliedAt.Add(wait), after.Add(wait))
		rows := in.rows(id)
		for i, left := range []time.Duration{time.Hour, time.Minute, 0} {
			if rows[i].ProductID != int64(i+1) || rows[i].Cached != (left > 0) || rows[i].New.Price == rows[i].Old.Price {
				t.Fatalf("row %d: %+v", i, rows[i])
			}
			within(t, fmt.Sprint("the time of product ", i+1), rows[i].VisibleBy, before.Add(left), after.Add(left))
		}
		if progress.Visible != 1 || progress.Cached != 2 || !progress.VisibleBy.Equal(rows[0].VisibleBy) {
			t.Errorf("progress: %+v", progress)
		}

		curve, err := in.Curve(t.Context(), progress)
		testserver.Must(t, err)
		want := []publish.Point{{progress.AppliedAt, 0}, {rows[2].VisibleBy, 1}, {rows[1].VisibleBy, 2}, {rows[0].VisibleBy, 3}}
		if !slices.EqualFunc(curve, want, func(a, b publish.Point) bool { return a.At.Equal(b.At) && a.Visible == b.Visible }) {
			t.Errorf("curve: %v, want %v", curve, want)
		}
		if ready, err := in.VisibleAt(t.Context(), progress, after.Add(10*time.Minute)); ready != 2 {
			t.Errorf("%d are ready for a sale in ten minutes, error %v", ready, err)
		}
		if pending, err := in.Pending(t.Context()); pending != 2 {
			t.Errorf("%d pending, error %v", pending, err)
		}
	})
}

func TestACopyMadeJustBeforeExpiryEndsWithTheEntry(t *testing.T) {
	t.Parallel()
	r := newRig(t, testserver.SQLite(t), 1, 2*time.Second)
	a, b := r.run(t), r.start(t)
	a.warm(1)
	id := a.reprice(7, 1)
	visibleBy := a.awaitLooks(id).VisibleBy
	b.versionAt(visibleBy.Add(-lag-20*time.Millisecond), 1)
	if got := b.versionAt(visibleBy, 1); got != 2 {
		t.Errorf("version %d at the promised time", got)
	}
	a.awaitState(id, batch.Visible)
}

// stalledFill starts an instance whose first query is answered, and then held.
func stalledFill(t *testing.T, r rig, id int64) (release func()) {
	read, released, over := make(chan struct{}), make(chan struct{}), make(chan struct{})
	var loads atomic.Int32
	r.aroundLoad = func(load func()) {
		if load(); loads.Add(1) == 1 {
			close(read)
			select {
			case <-released:
			case <-t.Context().Done():
			}
		}
	}
	slow := r.start(t)
	go func() {
		defer close(over)
		_ = slow.cache.Refresh(t.Context(), []int64{id})
	}()
	<-read
	return func() {
		close(released)
		<-over
	}
}

func TestPublishNowBetweenARefreshsQueryAndItsWrite(t *testing.T) {
	t.Parallel()
	r := newRig(t, testserver.SQLite(t), 1, time.Hour)
	r.limits.Lease = time.Minute
	in := r.run(t)
	in.warm(1)
	release := stalledFill(t, r, 1)
	id := in.reprice(7, 1)
	testserver.Must(t, in.PublishNow(t.Context(), id, "mei"))
	if p := in.awaitLooks(id); !p.VisibleBy.Equal(p.Ceiling) {
		t.Fatalf("under a held lease the time is %v, not the ceiling", p.VisibleBy)
	}

	release() // the old row is stored for a whole TTL
	done := in.awaitDone(id)
	if got := in.version(1); got != 2 || done.Late != 0 || done.Refreshed != 1 {
		t.Errorf("version %d after %+v", got, done)
	}
}

func TestTheCeilingAllowsForEntriesFromBeforeTheTTLWasLowered(t *testing.T) {
	t.Parallel()
	r := newRig(t, testserver.SQLite(t), 1, time.Hour)
	in := r.run(t)
	in.warm(1)
	expiry := in.db.Now().Add(time.Hour - time.Minute)
	lowered, revision := in.settings.Revision()
	lowered.TTL = time.Second
	testserver.Must(t, in.settings.Save(t.Context(), lowered, revision, "mei"))

	if p := in.awaitLooks(in.reprice(7, 1)); p.Ceiling.Before(expiry) || p.VisibleBy.Before(expiry) {
		t.Errorf("the entry lives until %v: %+v", expiry, p)
	}
}

func TestAProductInsertedByPlainSQLAppearsWithinTheCeiling(t *testing.T) {
	t.Parallel()
	in := newRig(t, testserver.SQLite(t), 1, 2*time.Second).start(t)
	if in.version(2) != 0 {
		t.Fatal("product 2 exists")
	}
	testserver.Must(t, in.db.Exec("INSERT INTO shelflife_products (id, sku, name, price, currency) VALUES (2, 'B', 'b', 100, 'CNY')").Error)
	wait, err := in.LongestWait(t.Context())
	testserver.Must(t, err)
	ceiling := in.db.Now().Add(wait)
	testserver.Eventually(t, "the product", func() bool {
		began := in.db.Now()
		found := in.version(2) == 1
		if !found && began.After(ceiling) {
			t.Fatal("still missing after the ceiling")
		}
		return found
	})
}

func TestTimesHoldWhenTheHostsClockIsFifteenMinutesOut(t *testing.T) {
	t.Parallel()
	// The session variable sets the database's clock for these connections.
	url := fmt.Sprintf("%s?timestamp=%d", testserver.MariaDBURL(t), time.Now().Add(15*time.Minute).Unix())
	in := newRig(t, testserver.OpenDatabase(t, database.Config{URL: url}), 1, 2*time.Second).run(t)
	in.warm(1)
	id := in.reprice(7, 1)
	p := in.awaitLooks(id)
	if left := p.VisibleBy.Sub(p.Now); left > 3*time.Second || time.Until(p.VisibleBy) < 14*time.Minute {
		t.Fatalf("%v left until %v", left, p.VisibleBy)
	}
	if got := in.versionAt(p.VisibleBy, 1); got != 2 || in.awaitDone(id).Late != 0 {
		t.Errorf("version %d at the promised time", got)
	}
}

func TestWithoutRedisAnEditHasItsCeilingAndStaysUnconfirmed(t *testing.T) {
	t.Parallel()
	r := newRig(t, testserver.SQLite(t), 2, time.Second)
	r.limits.Lease, r.limits.QueryTimeout = time.Second, 700*time.Millisecond
	in := r.run(t)
	r.redis.Kill()
	id := in.reprice(7, 1, 2)
	p := in.await(id, "the ceiling", func(p publish.Progress) bool { return p.Unanswered && p.Visible == 2 })
	if rows := in.rows(id); p.Confirmed != 0 || !p.VisibleBy.Equal(p.Ceiling) || len(rows) != 2 || rows[0].Looked {
		t.Fatalf("progress %+v, rows %+v", p, rows)
	}
	r.redis.Restart(t)
	in.awaitState(id, batch.Visible)
}

func TestAnEntryThatOutlivesItsPromiseIsReportedOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t, testserver.SQLite(t), 2, time.Hour)
	in := r.start(t)
	in.warm(1)
	key := in.cache.Key(1)
	old := r.redis.Client.GetDel(t.Context(), key).Val()
	id := in.reprice(7, 1, 2)
	promised := in.firstLook(id).VisibleBy
	testserver.Must(t, r.redis.Client.SetEx(t.Context(), key, old, time.Minute).Err())

	in.background(in.Run)
	p := in.await(id, "lateness", func(p publish.Progress) bool { return p.Late == 1 && p.Confirmed == 1 })
	if row := in.rows(id)[0]; p.Visible != 1 || row.ProductID != 1 || row.Missed.After(promised) || row.Missed.IsZero() {
		t.Errorf("progress %+v, row %+v", p, row.Standing)
	}
	testserver.Must(t, in.PublishNow(t.Context(), id, "mei"))
	in.awaitDone(id)
	late := in.lateness()
	if len(late) != 1 || late[0].BatchID != id || !slices.Equal(late[0].ProductIDs, []int64{1}) || !late[0].HealsBy.Equal(p.VisibleBy) {
		t.Errorf("reported %+v", late)
	}
}

func TestABatchWhoseInstanceDiedIsRecovered(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		r := newRig(t, db, 1, time.Hour)
		dying := r.start(t)
		dying.batches.OnApplied(func(context.Context, int64) {})
		changed, unchanged := dying.reprice(7, 1), dying.reprice(7, 1)
		survivor := r.run(t)
		survivor.awaitState(changed, batch.Visible)
		survivor.awaitState(unchanged, batch.Visible)
	})
}

func TestAfterAFailoverOnlyTheCeilingHolds(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		in := newRig(t, db, 2, time.Hour).run(t)
		earlier := in.reprice(7, 1)
		in.awaitState(earlier, batch.Visible)

		in.Distrust(publish.RedisFailedOver)
		in.awaitState(earlier, batch.Applied)
		// Some instance may still be reading the old primary.
		for _, id := range []int64{earlier, in.reprice(7, 2)} {
			p := in.awaitLooks(id)
			if p.Doubt != publish.RedisFailedOver || !p.VisibleBy.Equal(p.Ceiling) || p.Visible+p.Confirmed != 0 {
				t.Errorf("batch %d: %+v", id, p)
			}
		}
	})
}

func TestWhileFormatsDifferOnlyTheCeilingHolds(t *testing.T) {
	t.Parallel()
	r := newRig(t, testserver.SQLite(t), 1, time.Hour)
	in := r.run(t)
	r.format = "v0"
	r.start(t).warm(1)
	if p := in.awaitLooks(in.reprice(7, 1)); p.Doubt != publish.MixedFormats || !p.VisibleBy.Equal(p.Ceiling) {
		t.Errorf("%+v", p)
	}
}
