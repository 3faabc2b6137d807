package changelog_test

import (
	"testing"

	"github.com/shelflife/shelflife/catalog/batch"
)

func (s *shop) endSale(sale batch.Batch) batch.Batch {
	s.t.Helper()
	return s.apply(s.batches.StageSaleEnd(s.t.Context(), ada, sale.ID))
}

func TestASaleIsLoggedWhenItStartsAndEnds(t *testing.T) {
	eachShop(t, func(_ *testing.T, s *shop) {
		s.planSale(price("C", "7"), price("A", "8"), price("B", "9"))
		s.appendDue()
		s.wantChanges("C 10.00 batch.applied 2", "A 10.00 batch.applied 2", "B 10.00 batch.applied 2")
		s.pass("starts_at")
		s.appendDue()
		s.wantChanges("A 8.00 sale.started 2", "B 9.00 sale.started 2", "C 7.00 sale.started 2")
		s.appendDue()
		s.wantChanges()
		s.pass("ends_at")
		s.appendDue()
		s.appendDue()
		s.wantChanges("A 10.00 sale.ended 2", "B 10.00 sale.ended 2", "C 10.00 sale.ended 2")
	})
}

func TestASaleThatRanDuringDowntimeIsLoggedAfterwards(t *testing.T) {
	eachShop(t, func(_ *testing.T, s *shop) {
		s.planSale(price("A", "8"))
		s.pass("starts_at")
		s.wantChanges("A 8.00 batch.applied 2")
		s.pass("ends_at")
		s.appendDue()
		s.wantChanges("A 10.00 sale.started 2", "A 10.00 sale.ended 2")
	})
}

func TestASaleThatAnUndoBringsBackStillEnds(t *testing.T) {
	eachShop(t, func(_ *testing.T, s *shop) {
		start := s.cursor
		sale := s.planSale(price("A", "8"))
		s.pass("starts_at")
		s.appendDue()
		end := s.endSale(sale)
		s.appendDue()
		events := s.wantEvents(start, "batch.applied 2", "sale.started 2", "batch.applied 3", "sale.ended 3")
		s.cursor = events[3].From
		s.wantChanges("A 10.00 batch.applied 3")

		s.undo(end)
		s.wantChanges("A 8.00 batch.applied 4")
		s.pass("ends_at") // before the appender has seen it running again
		s.appendDue()
		s.wantChanges("A 10.00 sale.started 2", "A 10.00 sale.ended 2")
	})
}

func TestACancelledSaleNeitherStartsNorEnds(t *testing.T) {
	eachShop(t, func(_ *testing.T, s *shop) {
		start := s.cursor
		s.endSale(s.planSale(price("A", "8")))
		s.exec("UPDATE shelflife_sales SET ended_at = ?", s.db.Now().AddDate(0, 0, -1))
		s.pass("starts_at")
		s.pass("ends_at")
		s.appendDue()
		s.wantEvents(start, "batch.applied 2", "batch.applied 3")
	})
}
