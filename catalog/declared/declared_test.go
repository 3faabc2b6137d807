package declared_test

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/declared"
	"github.com/shelflife/shelflife/catalog/listview"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestEachTypeFiltersAndListsWhatDoesNotFit(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.stock(
			`{"brand":"Acme","room":"Hall","kg":1.50,"eco":true}`,
			`{"brand":" Acme ","room":"hall","kg":"-2","eco":"no"}`,
			`{"brand":"ACME","room":"Shed","kg":"heavy","eco":"perhaps"}`,
			`{"brand":["Acme"],"room":null,"kg":0,"eco":""}`,
			`{"kg":1e1}`)
		s.declare("brand", catalog.TextType)
		s.declare("room", catalog.ChoiceType, "Hall", "Bath")
		s.declare("kg", catalog.NumberType)
		s.declare("eco", catalog.SwitchType)
		for query, want := range map[string][]int64{
			"attributes.brand=Acme": {1, 2}, "misfit=brand": {4}, "attributes.brand=": {1, 2, 3, 4, 5},
			"attributes.room=HALL": {1}, "misfit=room": {2, 3},
			"attributes.kg=1.5": {1}, "attributes.kg=-0": {4}, "attributes.kg=..0": {2, 4}, "attributes.kg=-1..10": {1, 4, 5}, "misfit=kg": {3},
			"attributes.eco=false": {2}, "misfit=eco": {3},
			"attributes.brand=Acme&attributes.eco=true": {1}, "attributes.kg=..10&misfit=room": {2}, "attributes.brand=None&attributes.kg=0": nil,
		} {
			s.wantFound(query, want...)
		}
		s.wantRefused("attributes.room=Shed", "not_a_choice")
		s.wantRefused("attributes.kg=1..x", "not_a_number")
		s.wantRefused("attributes.colour=red", "field_not_declared")
		if texts, err := s.Texts(t.Context(), s.field("brand")); err != nil || !slices.Equal(texts, []string{"ACME", "Acme"}) {
			t.Errorf("the brands are %q, %v", texts, err)
		}

		room, kg := s.field("room"), s.field("kg")
		room.Choices, kg.Type = []string{"Shed"}, catalog.TextType
		testserver.Must(t, s.Change(t.Context(), "ada", room))
		testserver.Must(t, s.Change(t.Context(), "ada", kg))
		s.wantFound("misfit=room", 1, 2)
		s.wantFound("attributes.kg=heavy", 3)
		s.wantCode(s.Change(t.Context(), "grace", room), "field_changed")

		testserver.Must(t, s.Remove(t.Context(), "ada", room.ID))
		s.wantRefused("misfit=room", "field_not_declared")
		s.declare("room", catalog.TextType)
		s.wantFound("attributes.room=hall", 2)
	})
}

func TestAFilterSeesEveryBatchBeforeIt(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		const products = 520 // more than one chunk
		s.declare("brand", catalog.TextType)
		s.stock(slices.Repeat([]string{`{"brand":"Acme"}`}, products)...)
		if all, err := s.find("attributes.brand=Acme"); len(all) != products {
			t.Fatalf("found %d products, %v", len(all), err)
		}
		done, err := s.batches.Submit(t.Context(), ada, batch.Options{}, batch.Item{ID: products, AttributesPatch: `{"brand":"Bolt"}`})
		testserver.Must(t, err)
		s.wantFound("attributes.brand=Bolt", products)
		undo, err := s.batches.StageUndo(t.Context(), ada, done.ID)
		testserver.Must(t, err)
		_, err = s.batches.Apply(t.Context(), undo.ID, batch.Options{})
		testserver.Must(t, err)
		s.wantFound("attributes.brand=Bolt")
	})
}

func TestALargeCatalogueIsIndexedInTheBackground(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		testserver.Must(t, s.products.Seed(t.Context(), 2100, nil))
		if !s.db.IsSQLite() { // an edit in progress holds up neither the declaration nor the index
			testserver.LockProduct(t, s.db, 2050)
		}
		s.declare("brand", catalog.TextType)
		s.wantRefused("attributes.brand=Acme", "field_not_ready")
		// Product 1 has been read, and plain SQL is in no log: only the sweep finds it.
		testserver.Must(t, s.db.Exec(`UPDATE shelflife_products SET attributes = '{"brand":"Acme"}' WHERE id IN (1, 2100)`).Error)
		s.run()
		testserver.Eventually(t, "both products to be found", func() bool {
			var found int
			testserver.Must(t, s.db.Raw("SELECT COUNT(*) FROM shelflife_field_values").Scan(&found).Error)
			return found == 2
		})
		s.wantFound("attributes.brand=Acme", 1, 2100)

		testserver.Must(t, s.Remove(t.Context(), "ada", s.field("brand").ID))
		testserver.Eventually(t, "the index to be deleted", func() bool {
			var left int
			testserver.Must(t, s.db.Raw("SELECT (SELECT COUNT(*) FROM shelflife_field_values) + (SELECT COUNT(*) FROM shelflife_declared_fields)").Scan(&left).Error)
			return left == 0
		})
	})
}

func TestAFaultyDeclarationIsRefused(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.SQLite(t))
	s.declare("brand", catalog.TextType)
	for _, tt := range []struct {
		field catalog.DeclaredField
		code  string
	}{
		{catalog.DeclaredField{Key: " ", Label: "A", Type: catalog.TextType}, "required"},
		{catalog.DeclaredField{Key: "a", Label: "A", Type: "date"}, "unknown_field_type"},
		{catalog.DeclaredField{Key: "a", Label: "A", Type: catalog.ChoiceType, Choices: []string{" "}}, "required"},
		{catalog.DeclaredField{Key: "a", Label: "A", Type: catalog.ChoiceType, Choices: []string{"x", "X"}}, "choice_twice"},
		{catalog.DeclaredField{Key: "brand", Label: "A", Type: catalog.TextType}, "field_taken"},
		{catalog.DeclaredField{Key: "a", Label: "BRAND", Type: catalog.TextType}, "field_taken"},
		{catalog.DeclaredField{Key: "kg", Label: "weight", Type: catalog.NumberType}, "field_taken"},
	} {
		s.wantCode(s.Declare(t.Context(), "ada", tt.field), tt.code)
	}
	for i := 1; i < declared.MaxFields; i++ {
		s.declare("key"+strconv.Itoa(i), catalog.TextType)
	}
	s.wantCode(s.Declare(t.Context(), "ada", catalog.DeclaredField{Key: "a", Label: "A", Type: catalog.TextType}), "too_many_fields")
}

func TestPastedSKUsAreKeptWhileAViewUsesThem(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		ctx := t.Context()
		s.stock("{}", "{}", "{}", "{}")
		paste := func(text string, unmatched ...string) string {
			list, err := s.views.Paste(ctx, text)
			if err != nil || !slices.Equal(list.Unmatched, unmatched) {
				t.Fatalf("%q leaves %q, %v; want %q", text, list.Unmatched, err, unmatched)
			}
			return strconv.FormatInt(list.ID, 10)
		}
		column, line := paste("p3\t9.90\r\n\nP1, P3\nP2 XL\n", "P2 XL"), paste("P4 'P2")
		s.wantFound("list="+column, 1, 3)
		s.wantFound("list="+line, 2, 4)
		_, err := s.views.Paste(ctx, "Q1")
		s.wantCode(err, "product_not_found")
		var many strings.Builder
		for i := range listview.MaxSKUs + 1 {
			many.WriteString(strconv.Itoa(i) + "\n")
		}
		_, err = s.views.Paste(ctx, many.String())
		s.wantCode(err, "too_many_skus")

		testserver.Must(t, s.views.Save(ctx, "ada", "Mugs", url.Values{"list": {column}}))
		s.wantCode(s.views.Save(ctx, "grace", "Mugs", url.Values{"q": {"mug"}}), "view_taken")
		testserver.Must(t, s.views.Prune(ctx, s.db.Now().Add(time.Hour)))
		s.wantFound("list="+column, 1, 3)
		s.wantRefused("list="+line, "list_gone")
	})
}
