package batch_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func againstFirstVersion(item batch.Item) batch.Item {
	item.Base = 1
	return item
}

// exported returns a product's row of an export, with some cells edited.
func exported(product catalog.Listing, edits catalog.Patch) batch.Item {
	item := batch.Item{ID: product.ID, Base: product.Version, Set: catalog.Patch{}}
	for field := range catalog.EveryField().Each() {
		item.Set[field] = product.Text(field)
		if text, edited := edits[field]; edited {
			item.Set[field] = text
		}
	}
	return item
}

func (s *shop) sql(statement string) {
	s.t.Helper()
	testserver.Must(s.t, s.db.Exec("UPDATE shelflife_products SET "+statement).Error)
}

func TestAnOldExportChangesOnlyWhatWasEditedInIt(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.submit(ada, set("C", catalog.FieldCampaignTag, "winter"))
		file := s.all()
		s.submit(grace, batch.Item{ID: 1, Set: catalog.Patch{catalog.FieldPrice: "200", catalog.FieldCurrency: "JPY", catalog.FieldDescription: "new"}},
			set("B", catalog.FieldStatus, "withdrawn"), price("C", "12"))

		done := s.submit(ada, exported(file[0], nil), exported(file[1], nil), exported(file[2], catalog.Patch{catalog.FieldCampaignTag: "", catalog.FieldSKU: "Z"}))
		s.wantRows(done, "unchanged", "unchanged", "changed")
		s.wantProducts("A 200 v2", "B 10.00 v2", "Z 12.00 v4")
		if done.Fields != catalog.FieldSKU|catalog.FieldCampaignTag {
			t.Errorf("the batch changed %s", done.Fields)
		}
	})
}

func TestAConflictSaysWhoChangedWhatAndWhen(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		waiting := s.stage(ada, price("A", "11"))
		theirs := s.submit(grace, price("A", "12"), price("B", "12"))
		s.submit(ada, set("A", catalog.FieldWeight, "1"))
		when := fmt.Sprintf("at %s UTC, in batch %d.", theirs.AppliedAt.Format(time.DateTime), theirs.ID)

		s.wantProblem(s.stage(ada, againstFirstVersion(price("A", "11"))), 0, "price: grace changed this to “12.00” "+when)
		s.wantProblem(s.must(s.Recheck(t.Context(), waiting.ID)), 0, "price: grace changed this to “12.00” "+when)
		s.wantRows(s.stage(ada, againstFirstVersion(price("A", "12"))), "unchanged")
		s.wantProblem(s.stage(ada, batch.Item{ID: 2, Version: 1}), 0, "version: This product is at version 2, not 1: grace changed its price "+when)
	})
}

func TestADraftIsLaidOverEditsOfOtherFields(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		strict := price("B", "11")
		strict.Version = 1
		draft := s.stage(ada, price("A", "11"), strict, price("C", "9"))
		s.submit(grace, set("A", catalog.FieldWeight, "5"), set("B", catalog.FieldWeight, "5"), set("C", catalog.FieldFloorPrice, "9.50"))

		s.apply(draft, batch.Options{SkipErrors: true, Confirm: true})
		s.wantRows(draft, "changed", "conflict stale_version", "conflict stale_version")
		s.wantProblem(draft, 2, "price: grace changed this product at ") // nobody has confirmed a price under the floor
		s.wantProducts("A 11.00 v3", "B 10.00 v2", "C 10.00 v2")
		if row := s.rows(draft)[0]; s.product("A").Weight != 5 || row.Version != 3 || row.Old.Weight != 5 {
			t.Errorf("A's row is %+v", row)
		}
	})
}

func TestAnAmountGoesWithItsCurrency(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		inDollars := func(id int64, price string) batch.Item {
			return batch.Item{ID: id, Base: 1, Set: catalog.Patch{catalog.FieldCurrency: "USD", catalog.FieldPrice: price}}
		}
		items := []batch.Item{againstFirstVersion(price("A", "11")), inDollars(2, "2"), inDollars(3, "2")}
		waiting := s.stage(ada, items...)
		s.submit(grace, inDollars(1, "10"), set("B", catalog.FieldFloorPrice, "1"), price("C", "2"))

		for _, draft := range []batch.Batch{s.must(s.Recheck(t.Context(), waiting.ID)), s.stage(ada, items...)} {
			s.wantProblem(draft, 0, "currency: grace changed this to “USD”")
			s.wantProblem(draft, 1, "floor_price: grace changed this to “1.00”")
			s.wantProblem(draft, 2, "price: grace changed this to “2.00”")
		}
	})
}

func TestPlainSQLIsNotOverwrittenInSilence(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		const outside = "price: This is now “12.00”, after a change made outside Shelflife."
		file, waiting, rename := s.all(), s.stage(ada, price("A", "11")), s.stage(ada, set("B", catalog.FieldName, "Cup"))
		s.sql("price = 1200, name = UPPER(name)")

		s.refusedWith(batch.CodeStale)(s.Apply(t.Context(), waiting.ID, confirmed))
		s.wantProblem(waiting, 0, outside)
		s.refusedWith(batch.CodeStale)(s.Apply(t.Context(), rename.ID, confirmed))
		s.wantProblem(s.stage(ada, exported(file[0], catalog.Patch{catalog.FieldName: "PRODUCT A"})), 0, outside)

		form := exported(file[0], catalog.Patch{catalog.FieldWeight: "5"})
		form.Seen = exported(file[0], nil).Set
		if done := s.submit(ada, form); done.Fields != catalog.FieldWeight {
			t.Errorf("the form changed %s", done.Fields)
		}
		form.Set[catalog.FieldPrice] = "11"
		s.wantProblem(s.stage(ada, form), 0, outside)

		s.sql("name = ' padded ' WHERE id = 3")
		fresh := exported(s.product("C"), catalog.Patch{catalog.FieldName: "Cup", catalog.FieldPrice: "13"})
		fresh.Seen = exported(s.product("C"), nil).Set
		s.submit(ada, fresh)
		s.wantProducts("A 12.00 v2", "B 12.00 v1", "C 13.00 v2")
	})
}

func TestAVersionThatNoBatchMadeIsNotTrusted(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.SQLite(t))
	testserver.Must(t, s.products.Seed(t.Context(), 2, nil))
	file := s.all()
	s.sql("weight = weight + 1, version = version + 1 WHERE id = 1")
	file[1].Version = 7
	s.wantRows(s.stage(ada, exported(file[0], nil), exported(file[1], catalog.Patch{catalog.FieldWeight: "99"})),
		"conflict stale_version", "invalid version_unknown")

	file[1].Version = 1
	foreign := exported(file[1], catalog.Patch{catalog.FieldSKU: "theirs", catalog.FieldName: "Another shop's"})
	draft := s.stage(batch.Spec{Actor: "ada", Source: batch.FromFile}, foreign)
	s.refusedWith(batch.CodeConfirm)(s.Apply(t.Context(), draft.ID, batch.Options{}))
}

func TestSKUsThatDifferInCaseBeyondASCIIAreOne(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		twin := s.stage(with(batch.Create), named(0, "чай-1"))
		s.submit(with(batch.Create), named(0, "ЧАЙ-1"))
		s.refusedWith("sku_taken")(s.Apply(t.Context(), twin.ID, confirmed))
		s.wantRows(s.stage(with(batch.Create), named(0, "Чай-1")), "conflict sku_taken")
		s.wantRows(s.stage(ada, set("A", catalog.FieldSKU, "чАй-1")), "conflict sku_taken")
		s.submit(with(batch.Upsert), price("чай-1", "11"))
		s.wantProducts("A 10.00 v1", "B 10.00 v1", "C 10.00 v1", "ЧАЙ-1 11.00 v2")
		if !s.db.IsSQLite() {
			return // MySQL has never taken such a pair
		}

		s.sql("sku = 'чай-1' WHERE id = 1")
		done := s.apply(s.stage(with(batch.Upsert), price("чай-1", "12"), price("ЧАЙ-1", "13"), named(0, "Чай-1")), batch.Options{SkipErrors: true})
		s.wantRows(done, "changed", "changed", "invalid sku_ambiguous")
		s.submit(ada, set("чай-1", catalog.FieldSKU, "чай-2"))
		s.wantProducts("чай-2 12.00 v3", "B 10.00 v1", "C 10.00 v1", "ЧАЙ-1 13.00 v3")
	})
}
