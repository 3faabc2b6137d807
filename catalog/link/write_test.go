package link

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func (s *shop) wantProgress(b batch.Batch, want Progress) {
	s.t.Helper()
	got, err := s.WrittenBack(s.t.Context(), b)
	testserver.Must(s.t, err)
	s.want("the progress", got, want)
}

func (s *shop) wantAudited(text string, count int) {
	s.t.Helper()
	entries, err := audit.Search(s.t.Context(), s.db, audit.Query{Text: text, Limit: 10})
	testserver.Must(s.t, err)
	s.want("audit entries with "+text, len(entries), count)
}

func TestASalePriceNeverBecomesTheRegularPrice(t *testing.T) {
	for name, write := range map[string]string{
		"one column":  writePrice,
		"two columns": editPrice + "write = 'UPDATE goods SET price_fen = :price * 100, list_fen = :regular_price_minor WHERE goods_id = :id'",
	} {
		t.Run(name, func(t *testing.T) {
			s := goodsShop(t, 2).link(readGoods + write)
			sale := s.startSale("8.07", 1)
			s.settle()
			s.link(readGoods + write)
			s.wantPrices("1000 1000", "807 1000")
			s.wantNotes()
			s.wantQuiet()

			s.exec("UPDATE goods SET price_fen = 1000 WHERE goods_id = 1") // as an ERP's nightly load does
			s.settle()
			s.wantNotes("1 outside")
			s.endSale(sale)
			s.settle()
			s.wantPrices("1000 1000", "1000 1000")
			s.wantNotes()
		})
	}
}

func TestAChangedFileDoesNotReadASalePriceBack(t *testing.T) {
	s := goodsShop(t, 2).link(readGoods + editPrice)
	s.setPrice("11.00", 2)
	s.settle()
	s.wantPrices("1000 1100", "1000 1000")
	s.wantNotes()

	s.link(readGoods + writePrice)
	s.startSale("9.00", 1)
	s.settle()
	s.wantPrices("1000 1100", "900 1100")

	s.link(readGoods)
	s.wantPrices("1000 1100", "900 1100")
	s.wantNotes("1 suspect owner_changed")
	s.wantQuiet()
	s.exec("UPDATE goods SET price_fen = 1200 WHERE goods_id = 2")
	s.poll()
	s.wantPrices("1000 1200", "900 1200")
}

func TestAnOutsideWriteWaitsForAPerson(t *testing.T) {
	s := goodsShop(t, 4).link(readGoods + writePrice)
	s.exec("UPDATE goods SET price_fen = 1100, title = 'Renamed'", "UPDATE goods SET price_fen = NULL WHERE goods_id = 2")
	s.settle()
	s.wantNotes("1 outside", "2 outside", "3 outside", "4 outside")
	s.wantPrices("1000 1000 1000 1000", "1100  1100 1100")
	s.want("the name", s.product(2).Name, "Renamed")
	s.wantQuiet()

	seenAt := s.db.Now()
	s.exec("UPDATE goods SET price_fen = 1200 WHERE goods_id = 4")
	s.poll()
	err := s.KeepOurs(t.Context(), "ada", Selection{4, seenAt})
	s.want("an answer from a stale page is refused", problem.HasCode(err, "link_row_changed"), true)

	draft, err := s.TakeTheirs(t.Context(), ada, Selection{1, seenAt})
	testserver.Must(t, err)
	s.applyDraft(draft.ID)
	testserver.Must(t, s.KeepOurs(t.Context(), "ada", Selection{2, seenAt}))
	s.setPrice("10.50", 3)
	s.settle()
	s.wantPrices("1100 1000 1050 1000", "1100 1000 1050 1200")
	s.wantNotes("4 outside")
	s.wantAudited("Wrote over", 1)
	s.wantAudited("Wrote over “11.00”, which the shop's table had as the price of G3", 1)
}

func TestOneBadRowHoldsUpNoOther(t *testing.T) {
	s := goodsShop(t, 5).link(readGoods + writePrice)
	s.exec("ALTER TABLE goods ADD CONSTRAINT cheap CHECK (goods_id <> 2 OR price_fen < 1100)", "DELETE FROM goods WHERE goods_id = 3",
		"UPDATE goods SET price_fen = 1200 WHERE goods_id = 5") // the UPDATE will match it, and change nothing
	locker, err := s.theirs.Begin()
	testserver.Must(t, err)
	_, err = locker.Exec("UPDATE goods SET brand = 'Locked' WHERE goods_id = 4")
	testserver.Must(t, err)

	edit := s.setPrice("12.00", 1, 2, 3, 4, 5)
	s.writeBack()
	s.wantPrices("1200 1200 1200 1200 1200", "1200 1000 1000 1200")
	s.wantNotes("2 unwritten update_refused", "3 unwritten row_not_found", "4 unwritten update_refused")
	s.wantProgress(edit, Progress{Total: 5, Written: 2, Refused: 3})
	status := s.status()
	s.want("behind at once", status.Behind(), nil)
	status.At = status.At.Add(2 * lateAfter)
	s.want("behind later", status.Behind(), "Some products have waited over a minute to be written back.")

	testserver.Must(t, locker.Commit())
	s.exec("ALTER TABLE goods DROP CONSTRAINT cheap", insertGoods(3, 3))
	s.settle()
	s.wantPrices("1200 1200 1200 1200 1200", "1200 1200 1200 1200 1200")
	s.wantNotes()
	s.wantProgress(edit, Progress{Total: 5, Written: 5})
}

func TestAnUpdateThatDoesTheWrongThingIsRolledBack(t *testing.T) {
	for update, code := range map[string]string{
		"price_fen = :price_minor WHERE goods_id >= :id":    "many_rows",
		"price_fen = :price WHERE goods_id = :id":           "not_read_back",
		"price_fen = :price_minor WHERE goods_id = :id + 1": "not_read_back",
	} {
		t.Run(update, func(t *testing.T) {
			s := goodsShop(t, 2).link(readGoods + editPrice + "write = 'UPDATE goods SET " + update + "'")
			s.setPrice("12.00", 1)
			s.settle()
			s.wantPrices("1200 1000", "1000 1000")
			s.wantNotes("1 unwritten " + code)
			s.want("who paused it", s.status().PausedBy, "")

			s.exec("ALTER TABLE goods ENGINE = MyISAM")
			s.writeBack()
			s.want("who paused it, where nothing rolls back", s.status().PausedBy, actor)
		})
	}
}

func TestAWriteThatWasCutOffIsNoOutsideWrite(t *testing.T) {
	s := goodsShop(t, 1).link(readGoods + writePrice)
	s.setPrice("11.00", 1)
	_, err := s.run.follow(t.Context())
	testserver.Must(t, err)
	pairs, err := s.run.load(t.Context(), []int64{1})
	testserver.Must(t, err)
	_, _, err = s.run.attempt(t.Context(), []*write{{pair: pairs[0]}})
	testserver.Must(t, err)
	s.wantPrices("1100", "1100")

	s.setPrice("10.00", 1) // back to what the record says is written
	s.takeOver(readGoods + writePrice)
	s.compare()
	s.wantNotes()
	s.writeBack()
	s.wantPrices("1000", "1000")
}

func TestAPausedInstanceCannotUndoItsSuccessor(t *testing.T) {
	s := goodsShop(t, 1).link(readGoods + writePrice)
	s.setPrice("11.00", 1)
	s.exec("UPDATE goods SET title = 'Older'")
	old := s.run
	pairs, err := old.load(t.Context(), []int64{1})
	testserver.Must(t, err)

	s.setPrice("12.00", 1)
	s.exec("UPDATE goods SET title = 'Newer'")
	s.link(readGoods + writePrice)

	stale := []*write{{pair: pairs[0]}}
	committed, _, err := old.attempt(t.Context(), stale)
	testserver.Must(t, err)
	s.want("committed", committed, true)
	s.wantPrices("1200", "1200")
	s.want("its record is refused", errors.Is(old.recordWrites(t.Context(), pairs, stale, false), errSuperseded), true)

	old.planOwned(pairs[0])
	s.want("its plan", pairs[0].change[catalog.FieldName], "Older")
	testserver.Must(t, old.apply(t.Context(), pairs))
	s.want("the name", s.product(1).Name, "Newer")
}

func TestARestoreOfEitherDatabaseOverwritesNoPrice(t *testing.T) {
	s := goodsShop(t, 2).link(readGoods + writePrice)
	backup := t.TempDir()
	testserver.Must(t, s.db.Exec("VACUUM INTO ?", backup+"/shelflife.db").Error)
	s.startSale("9.00", 1)
	s.setPrice("11.00", 2)
	s.settle()

	restored := newShop(t, testserver.OpenDatabase(t, database.Config{DataDir: backup}), s.url).link(readGoods + writePrice)
	restored.wantPrices("1000 1000", "900 1100")
	restored.wantNotes("1 outside", "2 outside")

	s.exec("DELETE FROM goods", insertGoods(1, 2)) // with their old stamps
	s.settle()
	s.wantPrices("1000 1100", "1000 1000")
	s.wantNotes("1 outside", "2 outside")
	testserver.Must(t, s.KeepOurs(t.Context(), "ada", Selection{SeenAt: s.db.Now()}))
	s.settle()
	s.wantPrices("1000 1100", "900 1100")
}

func TestAGapInTheChangeLogLosesNoWrite(t *testing.T) {
	s := goodsShop(t, 1).link(readGoods + writePrice)
	s.setPrice("11.00", 1)
	testserver.Must(t, s.db.Exec("DELETE FROM shelflife_changes").Error)
	s.writeBack()
	s.want("a comparison is due", s.run.compareSoon.Load(), true)
	s.settle()
	s.wantPrices("1100", "1100")
}

func TestEveryKindOfFieldIsWrittenAsAParameter(t *testing.T) {
	s := goodsShop(t, 1)
	s.exec("ALTER TABLE goods ADD flash BOOL NOT NULL DEFAULT 0, ADD floor DECIMAL(8, 2), ADD extra JSON")
	s.link(`edited_here = ["name", "flash_sale", "floor_price", "attributes"]
		read = "SELECT goods_id AS id, goods_sn AS sku, title AS name, 10 AS price, currency, flash AS flash_sale, floor AS floor_price, extra AS attributes FROM goods"
		write = "UPDATE goods SET title = :name, flash = :flash_sale, floor = :floor_price, extra = :attributes, brand = '12:30?;' WHERE goods_id = :id -- :not"`)
	name := `'; DROP TABLE goods; -- \ :id ?`
	s.submit(ada, catalog.Patch{catalog.FieldName: name, catalog.FieldFlashSale: "true", catalog.FieldAttributes: `{"zz":1,"a":"é"}`}, 1)
	s.settle()
	s.wantNotes()
	s.wantColumn(s.theirs, "SELECT CONCAT_WS('|', title, flash, floor IS NULL, JSON_EXTRACT(extra, '$.zz'), brand) FROM goods", strings.Join([]string{name, "1", "1", "1", "12:30?;"}, "|"))
	s.wantQuiet()
}

func TestASKUThatAnotherRowHasTakenIsNotWrittenTo(t *testing.T) {
	s := goodsShop(t, 2).link(readGoods + editPrice + "write = 'UPDATE goods SET price_fen = :price_minor WHERE goods_sn = :sku'")
	s.exec("UPDATE goods SET goods_id = 3, price_fen = 5000 WHERE goods_id = 1")
	s.setPrice("11.00", 1, 2)
	s.writeBack()
	s.wantPrices("1100 1100", "1100 5000")
	s.wantNotes("1 unwritten row_not_found")
	s.settle()
	s.wantPrices("1100 1100 5000", "1100 5000")
	s.wantNotes()
}

func TestProgressCountsOnlyWhatTheTableHas(t *testing.T) {
	s := goodsShop(t, 2).link(readGoods + writePrice)
	edit := s.setPrice("11.00", 1, 2)
	s.settle()
	s.exec("UPDATE goods SET price_fen = 1000 WHERE goods_id = 2")
	s.settle()
	s.wantProgress(edit, Progress{Total: 2, Written: 1, Outside: 1})

	spec := ada
	spec.StartsAt = new(s.db.Now().Add(time.Hour))
	sale := s.submit(spec, catalog.Patch{catalog.FieldPrice: "9.00"}, 1)
	s.settle()
	// The sale starts while no instance runs the link.
	for _, table := range []string{"shelflife_sales", "shelflife_offers"} {
		testserver.Must(t, s.db.Exec("UPDATE "+table+" SET starts_at = ?", s.db.Now()).Error)
	}
	var appending sync.WaitGroup
	appending.Go(func() { s.changes.RunAppender(t.Context()) })
	t.Cleanup(appending.Wait)
	s.await("the sale's start", func(status Status) bool { return status.Backlog == 1 })
	s.wantProgress(sale, Progress{Total: 1})
	s.writeBack()
	s.wantPrices("1100 1100", "900 1000")
	s.wantProgress(sale, Progress{Total: 1, Written: 1})
}
