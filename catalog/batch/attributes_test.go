package batch_test

import (
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/declared"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func patched(sku, patch string) batch.Item { return batch.Item{SKU: sku, AttributesPatch: patch} }

func keyed(sku string, base int64, key, text string) batch.Item {
	return batch.Item{SKU: sku, Base: base, Attributes: map[string]string{key: text}}
}

func (s *shop) wantAttributes(sku, want string) {
	s.t.Helper()
	if got := s.product(sku).Attributes; got != want {
		s.t.Fatalf("%s has %s, want %s", sku, got, want)
	}
}

func TestAttributesMergeAndConflictByKey(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.submit(ada, set("A", catalog.FieldAttributes, `{"z":1.50,"brand":"Acme"}`))
		seen := s.product("A").Version
		waiting, rival := s.stage(ada, keyed("A", 0, "room", "Hall")), s.stage(ada, patched("A", `{"brand":"Cog"}`))
		rebranded := s.submit(grace, keyed("A", seen, "brand", "Bolt"))

		s.apply(waiting, batch.Options{})
		s.submit(ada, batch.Item{SKU: "A", Base: seen, Set: catalog.Patch{catalog.FieldAttributes: `{"brand":"Acme","z":2}`}})
		s.wantAttributes("A", `{"z":2,"brand":"Bolt","room":"Hall"}`)

		late := s.stage(ada, keyed("A", seen, "brand", "Cog"))
		s.wantRows(late, "conflict "+batch.CodeStale)
		s.wantProblem(late, 0, "attributes.brand: grace changed this to “Bolt”")
		s.wantRows(s.must(s.Recheck(t.Context(), rival.ID)), "conflict "+batch.CodeStale)

		s.undo(rebranded)
		s.wantAttributes("A", `{"z":2,"brand":"Acme","room":"Hall"}`)
		s.submit(grace, patched("A", `{"room":"Bath"}`))
		s.apply(s.must(s.Restage(t.Context(), late.ID, "ada")), batch.Options{})
		s.wantAttributes("A", `{"z":2,"brand":"Cog","room":"Bath"}`)
		s.wantRows(s.undo(waiting), "conflict edited_since")
	})
}

func TestAKeyThatPlainSQLChangedConflictsWithWhatWasSeen(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		testserver.Must(t, s.db.Exec(`UPDATE shelflife_products SET attributes = '{"brand": "Bolt"}'`).Error)
		brand, room := keyed("A", 1, "brand", "Acme"), keyed("B", 1, "room", "Hall")
		brand.SeenAttributes, room.SeenAttributes = map[string]string{"brand": ""}, map[string]string{"room": ""}
		s.wantRows(s.stage(ada, brand), "conflict "+batch.CodeStale)
		s.submit(ada, room)
		s.wantAttributes("B", `{"brand":"Bolt","room":"Hall"}`)
	})
}

func TestDeclaredFieldsRefuseNewValuesThatDoNotFit(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.submit(ada, patched("A", `{"room":"Shed"}`))
		for _, field := range []catalog.DeclaredField{
			{Key: "room", Label: "Room", Type: catalog.ChoiceType, Choices: []string{"Hall", "Bath"}},
			{Key: "kg", Label: "Kilos", Type: catalog.NumberType},
		} {
			testserver.Must(t, declared.NewStore(s.db, testserver.Logger(t)).Declare(t.Context(), "ada", field))
		}
		draft := s.stage(ada, keyed("A", 0, "room", "Loft"), patched("B", `{"kg":"2"}`), set("C", catalog.FieldAttributes, `{"room":["Hall"]}`))
		s.wantRows(draft, "invalid not_a_choice", "invalid wrong_type", "invalid wrong_type")
		s.wantProblem(draft, 0, "attributes.room: “Loft” is not one of the choices for Room: Hall, Bath.")

		s.submit(ada, batch.Item{SKU: "A", Attributes: map[string]string{"room": "Shed", "kg": "２.5"}})
		s.wantAttributes("A", `{"room":"Shed","kg":2.5}`)
		rule := func(key, text string) (batch.Batch, error) {
			return s.StageRule(t.Context(), ada, batch.Selection{IDs: []int64{1}}, batch.Rule{Attributes: map[string]string{key: text}})
		}
		s.refusedWith("not_a_choice")(rule("room", "Loft"))
		s.refusedWith("field_not_declared")(rule("brand", "Acme"))
		mended := s.apply(s.must(rule("room", "hall")), batch.Options{})
		s.wantAttributes("A", `{"room":"Hall","kg":2.5}`)
		s.apply(s.must(rule("kg", "")), batch.Options{})
		s.undo(mended)
		s.wantAttributes("A", `{"room":"Shed"}`)
	})
}

func TestALinkedKeyIsRefusedAndTheOthersAreNot(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		testserver.Must(t, s.SetLinked(t.Context(), batch.Linked{AttributeKeys: []string{"brand"}}))
		draft := s.stage(ada, keyed("A", 0, "room", "Hall"), patched("B", `{"brand":"Acme"}`))
		s.wantRows(draft, "changed", "invalid "+batch.CodeFieldLinked)
		s.submit(batch.Spec{Actor: "link", Source: batch.FromLink}, set("A", catalog.FieldAttributes, `{"brand":"Bolt"}`))
		s.apply(draft, batch.Options{SkipErrors: true})
		s.wantAttributes("A", `{"brand":"Bolt","room":"Hall"}`)
	})
}
