package changelog_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestBatchesAreReadInCommitOrderAsProductsAreNow(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		early, err := s.batches.Stage(t.Context(), ada, batch.ItemsOf(price("A", "11"), price("B", "10"), price("C", "13")))
		s.submit(ada, price("B", "10")) // changes nothing
		late := s.submit(ada, price("B", "12"))
		s.wantChanges("B 12.00 batch.applied 4")

		s.apply(early, err)
		s.undo(late)
		s.submit(ada, price("A", "14"))
		s.appendDue()
		s.wantChanges("A 14.00 batch.applied 2", "C 13.00 batch.applied 2", "B 10.00 batch.applied 5", "A 14.00 batch.applied 6")
		if head, err := s.log.Head(t.Context()); head != s.cursor || err != nil {
			t.Errorf("the head is %s, %v, want %s", head, err, s.cursor)
		}
	})
}

// With an auto-increment id, the second batch would commit, and a reader would pass the first.
func TestNoLowerPositionCommitsLater(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.MariaDB(t))
	stage := func(item batch.Item) batch.Batch {
		draft, err := s.batches.Stage(t.Context(), ada, batch.ItemsOf(item))
		testserver.Must(t, err)
		return draft
	}
	first, second := stage(price("A", "11")), stage(price("B", "12"))
	slow := s.db.Begin()
	defer slow.Rollback()
	testserver.Must(t, changelog.AppendBatch(slow, first.ID, 0, 1))

	second, err := s.batches.Apply(t.Context(), second.ID, batch.Options{Patience: 200 * time.Millisecond})
	if err != nil || second.State != batch.Applying {
		t.Fatalf("the second batch is %s, %v, want it waiting", second.State, err)
	}
	s.wantChanges()
	slow.Rollback()
	s.apply(second, nil)
	s.wantChanges("B 12.00 batch.applied 3")
}

func TestBatchesAppliedWithoutTheLogAreAddedOnce(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		start := s.cursor
		s.submit(ada, price("A", "11"))
		testserver.Must(t, s.batches.MarkVisible(t.Context(), s.submit(ada, price("B", "12")).ID))
		s.cutLog(1)
		s.exec("UPDATE shelflife_batches SET logged_state = '' WHERE id > 1")
		s.submit(ada, price("C", "13"))
		s.wantChanges("C 13.00 batch.applied 4")

		var appenders sync.WaitGroup
		for range 3 {
			appenders.Go(func() {
				if err := s.log.AppendDue(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		appenders.Wait()
		s.wantChanges("A 11.00 batch.applied 2", "B 12.00 batch.applied 3")
		events := s.wantEvents(start, "batch.applied 4", "batch.applied 2", "batch.applied 3", "batch.visible 3")
		s.cursor = events[3].From
		s.wantChanges("B 12.00 batch.applied 3")
	})
}

func TestMoreBatchesThanOneRoundTakesAreAllLogged(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.SQLite(t))
	stored := slices.Repeat([]batch.Batch{{State: batch.Visible, Counts: batch.Counts{Changed: 1}}}, 450)
	testserver.Must(t, s.db.Create(&stored).Error)
	s.appendDue()
	if backlog, err := s.log.Backlog(t.Context(), s.cursor); backlog.Products != 450 || err != nil {
		t.Errorf("the backlog is %+v, %v", backlog, err)
	}
}

func TestABatchThatIsVisibleAgainIsAnEventAgain(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.SQLite(t))
	for _, mark := range []func(context.Context, int64) error{s.batches.MarkVisible, s.batches.MarkApplied, s.batches.MarkVisible} {
		testserver.Must(t, mark(t.Context(), 1))
		s.appendDue()
	}
	s.wantEvents(s.cursor, "batch.visible 1", "batch.visible 1")
	s.wantChanges()
}

func TestACursorIsUnknownOnceTheLogHasLostWhatItsReaderSaw(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		beforeBackup := s.cursor
		s.submit(ada, price("A", "11"), price("B", "11"))
		s.submit(ada, price("A", "12")) // the backup lacks this
		if got, _ := s.read(1); got[0] != "A 12.00 batch.applied 2" {
			t.Fatalf("read %q", got)
		}
		sawTheLostPrice := s.cursor
		s.wantChanges("B 11.00 batch.applied 2", "A 12.00 batch.applied 3")

		s.cutLog(2)
		for i := range 3 { // the log is shorter, as long, and then longer
			s.wantUnknown(s.cursor)
			s.wantUnknown(sawTheLostPrice)
			s.submit(ada, price("C", strconv.Itoa(11+i)))
		}
		_, err := s.log.Read(t.Context(), beforeBackup, 10)
		testserver.Must(t, err)

		s.exec("DELETE FROM shelflife_changes WHERE position = 3")
		s.wantUnknown(beforeBackup)
		s.exec("DELETE FROM shelflife_changes WHERE position < 3")
		s.wantUnknown(changelog.Cursor{})
	})
}

func TestOnlyWhatStringWroteIsACursor(t *testing.T) {
	for _, text := range []string{"", "now", "7", "1-0-1", "1-0-1-a-", "1-0-1-a ", "01-0-1-a", "2-0-1-a", "1-5-1-a", "-1-0-1-a", "0--1-1-a", "0-0-ffffffffffffffffff-a"} {
		if _, err := changelog.ParseCursor(text); !problem.HasCode(err, "bad_cursor") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestBacklogCountsWhatIsLeftToRead(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		three := s.submit(ada, price("A", "11"), price("B", "11"), price("C", "11"))
		sale := s.planSale(price("A", "9"))
		s.pass("starts_at")
		testserver.Must(t, s.batches.MarkVisible(t.Context(), three.ID))
		s.appendDue()
		for left := int64(5); left >= 0; left-- {
			backlog, err := s.log.Backlog(t.Context(), s.cursor)
			testserver.Must(t, err)
			past, err := s.log.IsPastSale(t.Context(), s.cursor, sale.ID)
			testserver.Must(t, err)
			if backlog.Products != left || backlog.Since.IsZero() != (left == 0) || past != (left == 0) {
				t.Fatalf("with %d left, the backlog is %+v and past the sale is %t", left, backlog, past)
			}
			s.read(1)
		}
	})
}

func TestWaitersShareOnePoll(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.SQLite(t))
	type poller struct{}
	var polls, others atomic.Int64
	testserver.Must(t, s.db.Callback().Row().Before("*").Register("test", func(tx *gorm.DB) {
		if tx.Statement.Context.Value(poller{}) != nil {
			polls.Add(1)
		} else {
			others.Add(1)
		}
	}))
	ctx, stop := context.WithCancel(t.Context())
	var running, waiters sync.WaitGroup
	running.Go(func() { s.log.Run(context.WithValue(ctx, poller{}, true)) })
	defer running.Wait()
	defer stop()

	var woken atomic.Int64
	for range 50 {
		waiters.Go(func() {
			if s.log.Wait(ctx, s.cursor) == nil {
				woken.Add(1)
			}
		})
	}
	testserver.Eventually(t, "three polls", func() bool { return polls.Load() >= 3 })
	if woken.Load() != 0 || others.Load() != 0 {
		t.Fatalf("with no change, %d waiters woke and made %d queries", woken.Load(), others.Load())
	}
	s.submit(ada, price("A", "11"))
	waiters.Wait()
	if woken.Load() != 50 {
		t.Errorf("%d waiters woke", woken.Load())
	}

	s.wantChanges("A 11.00 batch.applied 2")
	stop()
	if err := s.log.Wait(ctx, s.cursor); !errors.Is(err, context.Canceled) {
		t.Errorf("a wait that was given up returns %v", err)
	}
}
