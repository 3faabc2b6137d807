package batch_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var longModel = flag.Bool("model.long", false, "search for a sequence of edits on which the store and the model differ")

func TestEditorsWithStaleViewsAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		s := newShop(t, db)
		s.settings.GuardPercent = 1000
		if *longModel {
			rapid.Check(t, func(t *rapid.T) {
				if err := newOffice(s).play(scripts.Draw(t, "script")); err != nil {
					t.Fatal(err)
				}
			})
		}
		outcomes := map[string]int{}
		for seed := range 6 {
			o := newOffice(s)
			o.outcomes = outcomes
			testserver.Must(t, o.play(scripts.Example(seed)))
		}
		if min(outcomes["changed"], outcomes["unchanged"], outcomes["conflict"]) < 10 {
			t.Errorf("the scripts reach too little: %v", outcomes)
		}
	})
}

// A step is one editor's action. Its numbers are taken modulo the choices there are.
type step struct {
	Action                       string
	Editor, Product, Cell, Value int
	// AtOnce applies the draft that the step makes.
	AtOnce bool
}

var scripts = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
	number := func(name string, most int) int { return rapid.IntRange(0, most).Draw(t, name) }
	actions := strings.Fields("form file look correct apply undo remove preview sql")
	return step{
		rapid.SampledFrom(actions).Draw(t, "action"),
		number("editor", 2), number("product", 2), number("cell", 5), number("value", 11), rapid.Bool().Draw(t, "at once"),
	}
}), 40, 60)

// An office is three editors at work on three products, in the store and in the
// model. The first two products are in a sale. The third can change currency,
// and plain SQL writes to it.
type office struct {
	*shop
	ids      []int64
	sale     int64
	truth    []cells
	views    [3][]view
	drafts   []modelBatch
	applied  []modelBatch
	outcomes map[string]int
}

// A view is a product as an editor's page or export has it.
type view struct {
	version int64
	cells
}

type modelBatch struct {
	id   int64
	rows []*modelRow
}

func newOffice(s *shop) *office {
	o := &office{shop: s, outcomes: map[string]int{}}
	first := int64(len(s.all()) + 1)
	var created, offers []batch.Item
	for id := first; id < first+4; id++ { // the fourth keeps the sale from ending
		created = append(created, batch.Item{ID: id, SKU: fmt.Sprint("P", id), Set: catalog.Patch{catalog.FieldName: "P", catalog.FieldPrice: "20"}})
		if id != first+2 {
			offers = append(offers, batch.Item{ID: id, Set: catalog.Patch{catalog.FieldPrice: "15"}})
		}
	}
	s.submit(with(batch.Create), created...)
	o.ids, o.sale = []int64{first, first + 1, first + 2}, s.submit(during(s.db.Now(), 0, 1), offers...).ID
	for editor := range o.views {
		o.views[editor] = o.read()
	}
	for _, stored := range o.read() {
		o.truth = append(o.truth, stored.cells)
	}
	return o
}

func (o *office) read() []view {
	found, err := o.products.ByIDs(o.t.Context(), o.ids)
	testserver.Must(o.t, err)
	views := make([]view, len(o.ids))
	for i, id := range o.ids {
		p := found[id]
		c := cells{cellPrice: p.PriceText() + " " + string(p.Currency), cellWeight: strconv.Itoa(p.Weight), cellDescription: p.Description, cellSalePrice: "", cellSaleWeight: ""}
		if during, offer := p.At(o.db.Now()); offer != nil {
			if offer.Sets.Has(catalog.FieldPrice) {
				c[cellSalePrice] = during.PriceText() + " CNY"
			}
			if offer.Sets.Has(catalog.FieldWeight) {
				c[cellSaleWeight] = strconv.Itoa(during.Weight)
			}
		}
		views[i] = view{p.Version, c}
	}
	return views
}

func (o *office) play(script []step) error {
	for i, s := range script {
		err := o.do(s)
		for product, stored := range o.read() {
			if err == nil && !maps.Equal(stored.cells, o.truth[product]) {
				err = fmt.Errorf("product %d is %v, want %v", product, stored.cells, o.truth[product])
			}
		}
		if err != nil {
			return fmt.Errorf("step %d, %+v: %w", i, s, err)
		}
	}
	return nil
}

func (o *office) do(s step) error {
	switch ctx := o.t.Context(); {
	case s.Action == "look":
		o.views[s.Editor] = o.read()
	case s.Action == "form" || s.Action == "file":
		return o.editRegular(s)
	case s.Action == "correct" || s.Action == "remove":
		return o.editSale(s)
	case s.Action == "sql":
		o.truth[2][cellWeight] = strconv.Itoa(s.Value % 3)
		o.sql(fmt.Sprintf("weight = %d WHERE id = %d", s.Value%3, o.ids[2]))
	case s.Action == "preview" && len(o.drafts) > 0:
		draft := o.drafts[s.Value%len(o.drafts)]
		o.must(o.Recheck(ctx, draft.id))
		return o.compare(draft)
	case s.Action == "apply" && len(o.drafts) > 0:
		return o.applyDraft(s.Value % len(o.drafts))
	case s.Action == "undo" && len(o.applied) > 0:
		done := o.applied[len(o.applied)-1-s.Value%len(o.applied)]
		var rows []*modelRow
		for _, row := range done.rows {
			if row.outcome == "changed" {
				rows = append(rows, &modelRow{product: row.product, saw: row.wants, wants: row.saw, undo: true})
			}
		}
		return o.staged(s, o.must(o.StageUndo(ctx, ada, done.id)), rows...)
	}
	return nil
}

// editRegular sends whole products, as a form or an export does, with one or two cells edited.
func (o *office) editRegular(s step) error {
	products := []int{s.Product}
	if s.Action == "file" {
		products = []int{0, 1}
	}
	var items []batch.Item
	var rows []*modelRow
	for _, product := range products {
		seen := o.views[s.Editor][product]
		wants, currency := maps.Clone(seen.cells), "CNY"
		if product == 2 && s.Value%2 == 1 {
			currency = "USD"
		}
		typed := cells{cellPrice: fmt.Sprintf("%d.00 %s", 20+s.Value%3, currency), cellWeight: strconv.Itoa(s.Value % 3), cellDescription: strings.Repeat("x", s.Value%3)}
		for i, name := range []string{cellPrice, cellWeight, cellDescription} {
			if (s.Cell+1)&(1<<i) != 0 && s.Product != 1-product {
				wants[name] = typed[name]
			}
		}
		item := batch.Item{ID: o.ids[product], Base: seen.version, Set: wants.regularPatch()}
		if s.Action == "form" {
			item.Seen = seen.regularPatch()
		}
		items, rows = append(items, item), append(rows, &modelRow{product: product, saw: seen.cells, wants: wants})
	}
	return o.staged(s, o.stage(ada, items...), rows...)
}

func (c cells) regularPatch() catalog.Patch {
	amount, currency, _ := strings.Cut(c[cellPrice], " ")
	return catalog.Patch{catalog.FieldPrice: amount, catalog.FieldCurrency: currency, catalog.FieldWeight: c[cellWeight], catalog.FieldDescription: c[cellDescription]}
}

func (o *office) editSale(s step) error {
	product := s.Product % 2
	seen := o.views[s.Editor][product]
	wants := maps.Clone(seen.cells)
	switch weight := strconv.Itoa(s.Value % 3); {
	case s.Action == "remove":
		wants[cellSalePrice], wants[cellSaleWeight] = "", ""
	case s.Cell%2 == 0:
		wants[cellSalePrice] = fmt.Sprintf("%d.00 CNY", 15+s.Value%3)
	case weight != cmp.Or(seen.cells[cellSaleWeight], seen.cells[cellWeight]):
		wants[cellSaleWeight] = weight
	}
	item := batch.Item{ID: o.ids[product], Base: seen.version, LeaveSale: s.Action == "remove", Set: catalog.Patch{
		catalog.FieldPrice:  strings.TrimSuffix(cmp.Or(wants[cellSalePrice], wants[cellPrice]), " CNY"),
		catalog.FieldWeight: cmp.Or(wants[cellSaleWeight], wants[cellWeight]),
	}}
	draft := o.must(o.StageSaleChange(o.t.Context(), ada, o.sale, batch.ItemsOf(item)))
	return o.staged(s, draft, &modelRow{product: product, saw: seen.cells, wants: wants})
}

func (o *office) staged(s step, draft batch.Batch, rows ...*modelRow) error {
	for _, row := range rows {
		row.outcome = "changed"
	}
	o.drafts = append(o.drafts, modelBatch{draft.ID, rows})
	if err := o.compare(o.drafts[len(o.drafts)-1]); err != nil || !s.AtOnce {
		return err
	}
	return o.applyDraft(len(o.drafts) - 1)
}

func (o *office) applyDraft(index int) error {
	draft := o.drafts[index]
	o.drafts = slices.Delete(o.drafts, index, index+1)
	done := o.apply(batch.Batch{ID: draft.id}, batch.Options{Confirm: true, SkipErrors: true})
	err := o.compare(draft)
	for _, row := range draft.rows {
		if o.outcomes[row.outcome]++; row.outcome == "changed" {
			o.truth[row.product] = maps.Clone(row.wants)
		}
	}
	if done.Total() > 0 {
		o.applied = append(o.applied, draft)
	}
	return err
}

// compare settles the model's rows, and wants the same outcomes of the store's.
func (o *office) compare(draft modelBatch) error {
	stored := o.rows(batch.Batch{ID: draft.id})
	for i, row := range draft.rows {
		saw, wants := row.saw, row.wants
		if row.settle(o.truth[row.product]); string(stored[i].Outcome) != row.outcome {
			return fmt.Errorf("from %v to %v, over %v, is %s %v, want %s", saw, wants, o.truth[row.product], stored[i].Outcome, stored[i].Problems, row.outcome)
		}
	}
	return nil
}
