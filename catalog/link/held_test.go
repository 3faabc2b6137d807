package link

import (
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestARowThatIsGoneWithdrawsItsProductUntilItIsBack(t *testing.T) {
	s := goodsShop(t, 3).link(readGoods + writePrice)
	s.submit(ada, catalog.Patch{catalog.FieldStatus: "withdrawn"}, 2)
	s.exec("DELETE FROM goods WHERE goods_id < 3")
	s.settle()
	s.wantWithdrawn("1 2")
	edit := s.setPrice("12.00", 1)
	s.settle()
	s.wantNotes()
	s.wantProgress(edit, Progress{Total: 1, Unlinked: 1})
	s.wantQuiet()

	s.exec(insertGoods(1, 2))
	s.settle()
	s.wantWithdrawn("2") // which a person withdrew
	s.wantPrices("1200 1000 1000", "1200 1000 1000")
	s.wantNotes()
}

func TestAnEmptiedTableWaitsForAPerson(t *testing.T) {
	s := goodsShop(t, 3).link(readGoods + writePrice)
	s.exec("DELETE FROM goods")
	s.settle()
	first := s.onlyDraft()
	s.want("the draft", []any{first.Kind, first.Size}, []any{Absent, 3})
	s.wantWithdrawn("")
	s.wantQuiet()

	s.exec(insertGoods(1, 1))
	s.settle()
	_, err := s.batches.Apply(t.Context(), first.BatchID, batch.Options{})
	s.want("the outdated draft is discarded", problem.HasCode(err, "batch_discarded"), true)
	s.applyDraft(s.onlyDraft().BatchID)
	s.settle()
	s.wantWithdrawn("2 3")
	s.wantNotes()

	s.exec(insertGoods(2, 3))
	s.settle()
	s.wantWithdrawn("")
}

func TestAGuardHoldsOnlyThePrice(t *testing.T) {
	s := goodsShop(t, 3).link(readGoods)
	s.exec("UPDATE goods SET price_fen = 100000, title = 'Renamed' WHERE goods_id = 1", "UPDATE goods SET price_fen = 1100 WHERE goods_id = 2",
		"UPDATE goods SET currency = 'EUR' WHERE goods_id = 3")
	s.poll()
	s.wantPrices("1000 1100 1000", "100000 1100 1000")
	s.want("the name", s.product(1).Name, "Renamed")
	s.wantNotes("1 suspect confirmation_required", "3 suspect confirmation_required")
	draft := s.onlyDraft()
	s.settle()
	s.wantQuiet()

	testserver.Must(t, s.batches.Discard(t.Context(), draft.BatchID))
	s.link(readGoods) // also after a restart, a person's no stands
	s.want("the drafts", s.status().Drafts, "[]")
	testserver.Must(t, s.CompareNow(t.Context()))
	s.settle()
	s.applyDraft(s.onlyDraft().BatchID)
	s.settle()
	s.wantPrices("100000 1100 1000", "100000 1100 1000")
	s.want("the currency", s.product(3).Currency, "EUR")
	s.wantNotes()
}

func TestANewCurrencyBringsItsPriceAndStopsWrites(t *testing.T) {
	s := goodsShop(t, 1).link(readGoods + writePrice)
	s.exec("UPDATE goods SET currency = 'EUR', price_fen = 130")
	s.setPrice("11.00", 1)
	s.settle()
	s.wantPrices("1100", "130")
	s.wantNotes("1 suspect confirmation_required", "1 unwritten currency_changed")
	s.applyDraft(s.onlyDraft().BatchID)
	s.settle()
	s.wantPrices("130", "130")
	s.wantNotes()
}

func TestProductsThatWereHereBeforeTheLink(t *testing.T) {
	s := goodsShop(t, 3)
	testserver.Must(t, s.db.Exec(`INSERT INTO shelflife_products (id, sku, name, price, currency) VALUES
		(1, 'G1', 'Old name', 1000, 'CNY'), (2, 'G2', 'Goods 2', 1100, 'CNY'), (3, 'OTHER', 'Other', 777, 'CNY'), (4, 'OURS', 'Ours', 500, 'CNY')`).Error)
	s.startSale("9.00", 1)
	s.link(readGoods + writePrice)
	s.setPrice("7.00", 3)
	s.settle()
	s.wantNotes("2 outside", "3 suspect id_taken", "4 absent")
	s.wantPrices("1000 1100 700 500", "900 1000 1000")
	s.want("the name", s.product(1).Name, "Goods 1")
	s.wantQuiet()

	for _, draft := range s.status().Drafts {
		s.applyDraft(draft.BatchID)
	}
	s.settle()
	s.wantNotes("2 outside")
	s.wantPrices("1000 1100 1000 500", "900 1000 1000")
}

func TestANewRowTakesTheSKUOfOneThatIsGone(t *testing.T) {
	s := goodsShop(t, 3).link(readGoods + writePrice)
	s.exec("UPDATE goods SET goods_id = 4 WHERE goods_id = 1")
	s.settle()
	s.wantColumn(s.db.Pool(), "SELECT sku FROM shelflife_products ORDER BY id", "G1~1 G2 G3 G1")
	s.wantWithdrawn("1")
	s.wantNotes()
}

func TestADraftLeftByAKilledInstanceIsDiscarded(t *testing.T) {
	s := goodsShop(t, 1).link(readGoods)
	left, err := s.batches.Stage(t.Context(), linkSpec, batch.ItemsOf(batch.Item{ID: 1, Set: withdrawal}))
	testserver.Must(t, err)
	s.link(readGoods)
	left, err = s.batches.Get(t.Context(), left.ID)
	testserver.Must(t, err)
	s.want("its state", left.State, batch.Discarded)
}

func TestAnIDThatIsGivenToAnotherProductGetsNoOldPrice(t *testing.T) {
	s := goodsShop(t, 3).link(readGoods + writePrice)
	// After a restore, the shop's counter hands out the same ids again.
	s.exec("UPDATE goods SET goods_sn = CONCAT('NEW', goods_id), title = 'Sofa', price_fen = IF(goods_id = 3, price_fen, 99900)")
	s.startSale("9.00", 1)
	s.writeBack()
	s.settle()
	s.wantPrices("1000 1000 1000", "99900 99900 1000")
	s.wantColumn(s.db.Pool(), "SELECT sku FROM shelflife_products ORDER BY id", "G1 G2 NEW3") // the third was only renamed
	s.wantNotes("1 suspect id_taken", "2 suspect id_taken")
	s.wantQuiet()

	s.applyDraft(s.onlyDraft().BatchID)
	s.settle()
	s.want("the second", []string{s.product(2).Name, s.product(2).PriceText()}, []string{"Sofa", "999.00"})
	s.wantNotes()
}

func TestARowThatIsOffSaleIsNotPutOnSaleByItsDraft(t *testing.T) {
	s := goodsShop(t, 1)
	s.link(`edited_here = ["status"]
		read = "SELECT goods_id AS id, goods_sn AS sku, title AS name, 0 AS price, currency, 'withdrawn' AS status FROM goods"`)
	s.applyDraft(s.onlyDraft().BatchID)
	s.settle()
	s.wantWithdrawn("1")
	s.wantNotes()
}
