package publish_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const insertProduct = "INSERT INTO shelflife_products (id, sku, name, price, currency, version) VALUES (?, ?, 'By SQL', 100, 'CNY', ?)"

func TestAnEditOfAProductThatSQLInsertedGetsPastEveryFilter(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		r := newRig(t, db, 1, time.Hour)
		in, other := r.run(t), r.start(t)
		var id int64 = 1
		testserver.Eventually(t, "the filter to refuse an id", func() bool {
			id++
			answer, err := other.cache.Get(t.Context(), id)
			return err == nil && answer.Tier == cachesvc.TierFilter
		})
		in.exec(insertProduct, id, "BY-SQL", 1)
		if got := other.versionAt(in.awaitLooks(in.reprice(7, id)).VisibleBy, id); got != 2 {
			t.Errorf("version %d at the promised time", got)
		}
	})
}

func TestAVersionNumberProvesNothing(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		const sameNumber, higherNumber, withdrawn, overtaken, current = 1, 2, 3, 4, 5
		in := newRig(t, db, current, time.Hour).start(t)
		in.batches.OnApplied(func(context.Context, int64) {})
		// Redis keeps entries from edits that the database then forgets.
		in.exec("UPDATE shelflife_products SET version = 2, price = 1")
		in.exec("UPDATE shelflife_products SET version = 9 WHERE id = ?", higherNumber)
		in.exec("UPDATE shelflife_products SET status = 'withdrawn' WHERE id = ?", withdrawn)
		in.warm(upTo(current)...)
		in.exec("UPDATE shelflife_products SET version = 1, status = 'on_sale'")

		id := in.reprice(7, upTo(current)...)
		in.reprice(8, overtaken)
		in.warm(current)
		in.firstLook(id)
		for _, row := range in.rows(id) {
			if waits := time.Until(row.VisibleBy) > time.Minute; waits != (row.ProductID != current) {
				t.Errorf("product %d is visible by %v", row.ProductID, row.VisibleBy)
			}
		}

		testserver.Must(t, in.PublishNow(t.Context(), id, "mei"))
		in.background(in.Run)
		if done := in.awaitDone(id); done.Late != 0 {
			t.Errorf("%+v", done)
		}
		for product, want := range map[int64]string{sameNumber: "7.00", higherNumber: "7.00", withdrawn: "7.00", overtaken: "8.00"} {
			if got := in.price(product); got != want {
				t.Errorf("product %d is served at %q, want %s", product, got, want)
			}
		}
	})
}

func TestABatchIsConfirmedOnWhatIsStoredThoughSQLHasLoweredItsVersion(t *testing.T) {
	t.Parallel()
	in := newRig(t, testserver.SQLite(t), 1, time.Hour).start(t)
	id := in.reprice(7, 1)
	in.exec("UPDATE shelflife_products SET version = 1")
	in.warm(1)
	in.background(in.Run)
	if done := in.awaitDone(id); done.Late != 0 {
		t.Errorf("%+v", done)
	}
}

func TestNoBatchIsConfirmedOnAClonesEntry(t *testing.T) {
	t.Parallel()
	r := newRig(t, testserver.SQLite(t), 2, time.Hour)
	in := r.start(t)
	id := in.reprice(7, 1, 2)
	in.firstLook(id)
	r.source = r.asClone
	r.start(t).warm(1)

	in.background(in.Run)
	in.await(id, "the last look", func(p publish.Progress) bool { return p.Confirmed > 0 })
	if p := in.progress(id); p.Confirmed != 1 || p.Late != 0 {
		t.Fatalf("%+v", p)
	}
	testserver.Must(t, in.PublishNow(t.Context(), id, "mei"))
	in.awaitDone(id)
}

// An older release writes no origin, so only its entries' contents give it away.
func TestACloneThatNamesNoOriginIsNotTakenForTheBatch(t *testing.T) {
	t.Parallel()
	r := newRig(t, testserver.SQLite(t), 1, time.Hour)
	in := r.start(t)
	r.source = func(source *detail.Source) {
		r.asClone(source)
		source.Origins = nil
	}
	r.start(t).warm(1)
	if p := in.firstLook(in.reprice(7, 1)); p.Cached != 1 || time.Until(p.VisibleBy) < time.Minute {
		t.Errorf("%+v", p)
	}
}

func TestABatchsStateChangesOnlyWithItsPromise(t *testing.T) {
	t.Parallel()
	db := testserver.SQLite(t)
	in := newRig(t, db, 1, time.Hour).start(t)
	id := in.reprice(7, 1)

	// Were the two stored apart, a withdrawal could come between them.
	refused := make(chan struct{}, 1)
	var refusing atomic.Bool
	refusing.Store(true)
	testserver.Must(t, db.Callback().Update().Before("gorm:update").Register("refuse", func(tx *gorm.DB) {
		if tx.Statement.Table == "shelflife_batches" && refusing.Load() {
			_ = tx.AddError(errors.New("refused"))
			loop.Signal(refused).Send()
		}
	}))
	in.background(in.Run)
	<-refused
	if p := in.progress(id); p.Done() {
		t.Fatal("the promise was confirmed without the batch")
	}
	refusing.Store(false)
	in.awaitState(id, batch.Visible)

	refusing.Store(true)
	if err := in.WithdrawTimes(t.Context(), publish.RedisFailedOver); err == nil || !in.progress(id).Done() {
		t.Errorf("the time was withdrawn without the batch: %v", err)
	}
}

func TestPruningKeepsABatchsHistoryAndItsTime(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		in := newRig(t, db, 4, time.Hour).run(t)
		in.reprice(7, 1)
		old := in.reprice(7, 1, 2, 3)
		done := in.awaitDone(old)
		in.warm(4)
		waiting := in.reprice(7, 3, 4)
		in.awaitLooks(waiting)
		want := func(batchID int64, changes, times int) {
			t.Helper()
			rows, err := in.batches.Rows(t.Context(), batchID, batch.RowFilter{}, 0, 10)
			if got := in.rows(batchID); err != nil || len(rows) != changes || len(got) != times {
				t.Fatalf("batch %d has %d rows and %d times, want %d and %d: %v", batchID, len(rows), len(got), changes, times, err)
			}
		}
		testserver.Must(t, in.Prune(t.Context(), time.Time{}, done.Ceiling))
		testserver.Must(t, in.Prune(t.Context(), done.AppliedAt, done.Ceiling.Add(time.Hour)))
		want(old, 3, 2)

		testserver.Must(t, in.Prune(t.Context(), time.Time{}, done.Ceiling.Add(time.Hour)))
		want(old, 2, 0)
		want(waiting, 2, 1)
		edits, err := in.Edits(t.Context(), 2, 1)
		if p := in.progress(old); err != nil || !p.Pruned || p.Visible != 2 || !edits[0].Confirmed || !edits[0].VisibleBy.Equal(done.VisibleBy) {
			t.Errorf("%+v, %+v, %v", p, edits, err)
		}
		undo, err := in.batches.StageUndo(t.Context(), batch.Spec{Actor: "mei", Source: batch.FromAPI}, old)
		if err != nil || undo.Changed != 2 {
			t.Errorf("the undo: %+v, %v", undo, err)
		}
	})
}
