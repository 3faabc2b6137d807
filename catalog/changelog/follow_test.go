package changelog_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// wantFollowed wants "id vVERSION" of each change after a cursor, and returns the next.
func (s *shop) wantFollowed(cursor string, want ...string) string {
	s.t.Helper()
	var got []string
	next, err := s.log.Follow(s.t.Context(), cursor, func(id, version int64) { got = append(got, fmt.Sprintf("%d v%d", id, version)) })
	if err != nil || next == "" || !slices.Equal(got, want) {
		s.t.Fatalf("followed %q to %q, with %v; want %q", got, next, err, want)
	}
	return next
}

func (s *shop) wantGap(cursor string) {
	s.t.Helper()
	if next, err := s.log.Follow(s.t.Context(), cursor, func(int64, int64) {}); next != "" || err != nil {
		s.t.Fatalf("followed to %q, with %v; want a gap", next, err)
	}
}

// join confirms the shop's first batch, and returns a follower's cursor.
func (s *shop) join() string {
	s.t.Helper()
	testserver.Must(s.t, s.batches.MarkVisible(s.t.Context(), 1))
	return s.wantFollowed("")
}

func TestAFollowerStartsWithTheBatchesThatAreNotVisible(t *testing.T) {
	eachShop(t, func(_ *testing.T, s *shop) {
		cursor := s.join()
		s.submit(ada, price("B", "11"), price("C", "10"))
		s.wantFollowed("", "2 v2")
		s.planSale(price("B", "9"))
		cursor = s.wantFollowed(cursor, "2 v2", "2 v3")

		s.pass("starts_at")
		s.appendDue()
		s.wantFollowed(s.wantFollowed(cursor))
	})
}

func TestAFollowerWaitsForABatchOfTheFirstRelease(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		cursor := s.join()
		b := s.submit(ada, price("A", "11"))
		s.cutLog(1)
		s.exec("UPDATE shelflife_batches SET logged_state = '' WHERE id = ?", b.ID)
		if next, err := s.log.Follow(t.Context(), cursor, func(int64, int64) {}); err == nil {
			t.Fatalf("followed to %q, past a batch that is not logged", next)
		}
		s.appendDue()
		s.wantFollowed(cursor, "1 v2")
	})
}

func TestAFollowerStartsAgainAfterARestoreOrAReplacement(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		first := s.join()
		s.submit(ada, price("A", "11"))
		cursor := s.wantFollowed(first, "1 v2")
		s.cutLog(1)
		s.wantGap(cursor)
		s.submit(ada, price("B", "11")) // at the lost position
		s.wantGap(cursor)

		cursor = s.wantFollowed(first, "2 v2")
		testserver.Must(t, s.log.AnnounceReplacement(t.Context()))
		s.wantGap(cursor)
	})
}

func TestHasLatestTellsBatchesFromSQL(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.exec("UPDATE shelflife_products SET version = 2 WHERE id = 3")
		for last, want := range map[int64]bool{2: true, 3: false} {
			if got, err := s.log.HasLatest(t.Context(), []int64{1, last}); got != want || err != nil {
				t.Errorf("products 1 and %d: %v, %v", last, got, err)
			}
		}
	})
}
