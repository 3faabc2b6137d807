package link

import (
	"context"
	"testing"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestUnderApprovalOnlyWhatTripsAGuardWaits(t *testing.T) {
	s, careful := goodsShop(t, 2), settings.Defaults()
	careful.Approval = settings.ApprovalAll
	s.batches = batch.NewStore(s.db, func() settings.Settings { return careful }, testserver.Logger(t))
	t.Cleanup(func() { s.batches.Close(context.Background()) })
	waiting := func() batch.Batch {
		b, err := s.batches.Get(t.Context(), s.onlyDraft().BatchID)
		testserver.Must(t, err)
		s.want("the draft's state", b.State, batch.AwaitingApproval)
		return b
	}
	s.link(readGoods)
	s.exec("UPDATE goods SET price_fen = 9000 WHERE goods_id = 1", "UPDATE goods SET price_fen = 1100 WHERE goods_id = 2")
	s.settle()
	s.wantPrices("1000 1100", "9000 1100")
	outdated := waiting()
	s.wantQuiet()

	s.exec("UPDATE goods SET price_fen = 8000 WHERE goods_id = 1")
	s.settle()
	outdated, err := s.batches.Get(t.Context(), outdated.ID)
	testserver.Must(t, err)
	s.want("what the table no longer says", outdated.State, batch.Discarded)

	rejected := waiting()
	testserver.Must(t, s.batches.Reject(t.Context(), rejected.ID, batch.Decision{Actor: "ada", Attempt: rejected.Attempt}, "A typo"))
	s.settle()
	s.want("the drafts", s.status().Drafts, "[]")

	testserver.Must(t, s.CompareNow(t.Context()))
	s.settle()
	again := waiting()
	_, err = s.batches.Approve(t.Context(), again.ID, batch.Decision{Actor: "ada", Attempt: again.Attempt}, batch.Options{})
	testserver.Must(t, err)
	s.settle()
	s.wantPrices("8000 1100", "8000 1100")
	s.wantNotes()
}
