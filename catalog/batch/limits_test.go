package batch_test

import (
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const (
	forbidden = "invalid " + batch.CodeFieldForbidden
	linked    = "invalid " + batch.CodeFieldLinked
)

func limited(spec batch.Spec, only catalog.Fields) batch.Spec {
	spec.OnlyFields = only
	return spec
}

func TestAnAuthorLimitedToOtherFieldsCannotChangeAPrice(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		ctx, only := t.Context(), catalog.EveryField()&^catalog.FieldPrice
		erp := limited(ada, only)
		samePrice := batch.Item{SKU: "B", Set: catalog.Patch{catalog.FieldName: "Bowl", catalog.FieldPrice: "10.00"}}
		sameNumber := batch.Item{SKU: "C", Set: catalog.Patch{catalog.FieldCurrency: "USD", catalog.FieldPrice: "10"}}
		free := batch.Item{SKU: "D", Set: catalog.Patch{catalog.FieldName: "Dish", catalog.FieldPrice: "0"}}
		draft := s.stage(limited(with(batch.Upsert), only), price("A", "11"), samePrice, sameNumber, free)
		s.wantRows(draft, forbidden, "changed", forbidden, forbidden)
		s.wantProblem(draft, 0, "price: This token may not change price. It is limited to: sku, name, description, currency,")
		s.apply(draft, batch.Options{SkipErrors: true, OnlyFields: only})

		rule := batch.Rule{Set: catalog.Patch{catalog.FieldPrice: "9"}}
		s.wantRows(s.must(s.StageRule(ctx, erp, batch.Selection{IDs: []int64{1}}, rule)), forbidden)
		// A sale that holds today's price would hide a later change of it.
		s.wantRows(s.stage(limited(during(s.db.Now(), 0, 1), only), price("A", "10"), set("B", catalog.FieldWeight, "3")), forbidden, "changed")

		edit := s.submit(grace, set("B", catalog.FieldWeight, "3"), price("C", "12"))
		sale := s.submit(during(s.db.Now(), 0, 1), price("A", "8"))
		refused := s.refusedWith(batch.CodeFieldForbidden)
		refused(s.StageUndo(ctx, erp, edit.ID))
		refused(s.StageUndo(ctx, erp, sale.ID))
		refused(s.StageSaleEnd(ctx, erp, sale.ID))
		s.wantRows(s.must(s.StageSaleChange(ctx, erp, sale.ID, batch.ItemsOf(batch.Item{ID: 1, LeaveSale: true}))), forbidden)

		anothers := s.stage(grace, price("B", "11"))
		refused(s.Apply(ctx, anothers.ID, batch.Options{SkipErrors: true, OnlyFields: only}))
		s.wantProducts("A 8.00 v2", "B 10.00 v3", "C 12.00 v2")
		s.apply(anothers, batch.Options{})
		s.wantProducts("A 8.00 v2", "B 11.00 v4", "C 12.00 v2")
	})
}

func TestANewProductNeedsOnlyTheFieldsThatItIsGiven(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		heavy := named(0, "E")
		heavy.Set[catalog.FieldWeight] = "5"
		draft := s.stage(limited(with(batch.Create), catalog.RequiredFields), named(0, "D"), heavy)
		s.wantRows(draft, "created", forbidden)
		s.apply(draft, batch.Options{SkipErrors: true, OnlyFields: catalog.RequiredFields})
		s.wantProducts("A 10.00 v1", "B 10.00 v1", "C 10.00 v1", "D 10.00 v1")
	})
}

func TestOnlyTheLinkChangesWhatTheTableOwns(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		ctx, link := t.Context(), batch.Spec{Actor: "link", Source: batch.FromLink}
		attributes := func(sku, text string) batch.Item { return set(sku, catalog.FieldAttributes, text) }
		previewed := s.stage(grace, set("A", catalog.FieldName, "Jug"), price("B", "11"))
		unseen := s.stage(with(batch.Upsert), named(0, "D"), price("C", "11"))
		sale := s.submit(during(s.db.Now(), 0, 1), set("A", catalog.FieldWeight, "9"))
		owned := batch.Linked{Fields: catalog.FieldName | catalog.FieldWeight, AttributeKeys: []string{"brand"}}
		testserver.Must(t, newShop(t, s.db).SetLinked(ctx, owned))

		s.wantRows(s.must(s.Recheck(ctx, previewed.ID)), linked, "changed")
		s.refusedWith(batch.CodeFieldLinked)(s.Apply(ctx, unseen.ID, confirmed))
		s.wantRows(s.apply(unseen, batch.Options{SkipErrors: true}), linked, "changed")
		s.apply(s.must(s.StageSaleEnd(ctx, grace, sale.ID)), batch.Options{})
		s.wantRows(s.stage(during(s.db.Now(), 0, 1), set("A", catalog.FieldWeight, "9"), price("B", "9")), linked, "changed")

		read := s.stage(link, set("A", catalog.FieldName, "Cup"), attributes("B", `{"brand":"A&B"}`), attributes("C", `{"brand":"C"}`))
		s.apply(read, batch.Options{Actor: "grace"})
		s.wantRows(s.undo(read), linked, linked, linked)
		draft := s.stage(grace, set("A", catalog.FieldName, "Cup"), attributes("B", `{"size":1,"brand":"A\u0026B"}`), attributes("C", `{"size":1}`))
		s.wantRows(draft, "unchanged", "changed", linked)
		s.wantProblem(draft, 2, "attributes.brand: attributes.brand comes from the shop's own table")
		s.wantProducts("A 10.00 v4", "B 10.00 v2", "C 11.00 v3")

		testserver.Must(t, s.SetLinked(ctx, batch.Linked{}))
		s.wantRows(s.undo(read), "changed", "changed", "changed")
	})
}
