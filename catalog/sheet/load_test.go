package sheet_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func (s shop) load(ctx context.Context, content string, load sheet.Load) (sheet.Loaded, error) {
	file, err := sheet.Open(strings.NewReader(content), upsert)
	if err != nil {
		return sheet.Loaded{}, err
	}
	defer file.Close()
	load.Spec = byTest
	return s.importer.Load(ctx, file, load)
}

// catalogue returns JSON Lines for products whose ids are multiples of ten.
func catalogue(products int) string {
	var file strings.Builder
	for i := 1; i <= products; i++ {
		fmt.Fprintf(&file, `{"id":%d,"sku":"P%d","name":"Mug","price":9.90,"currency":"CNY","attributes":{"n":%d}}`+"\n", 10*i, i, i)
	}
	return file.String()
}

func TestAnInterruptedLoadIsFinishedByRunningItAgain(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		s, file := openShop(t, db), catalogue(25)
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		loaded, err := s.load(ctx, file, sheet.Load{BatchRows: 10, OnProgress: func(sheet.Loaded) { interrupt() }})
		if !errors.Is(err, context.Canceled) || loaded.Line != 10 {
			t.Fatalf("stopped after line %d: %v", loaded.Line, err)
		}
		loaded, err = s.load(t.Context(), file, sheet.Load{BatchRows: 10})
		testserver.Must(t, err)
		expect(t, "second run", loaded.Counts, batch.Counts{Unchanged: 10, Created: 15})
		for _, sku := range []string{"P1", "P25"} {
			expect(t, sku+"'s version", s.get(t, sku).Version, 1)
		}
		last := s.get(t, "P25")
		expect(t, "id and attributes", fmt.Sprint(last.ID, last.Attributes), `250{"n":25}`)

		loaded, err = s.load(t.Context(), file, sheet.Load{BatchRows: 10})
		testserver.Must(t, err)
		expect(t, "third run", loaded, sheet.Loaded{Counts: batch.Counts{Unchanged: 25}, Line: 25, Bytes: int64(len(file))})
	})
}

func TestALoadStopsAtProblemsUnlessToldToSkipThem(t *testing.T) {
	t.Parallel()
	s := openShop(t, testserver.SQLite(t))
	const file = "sku,name,price,currency\nA,Mug,1,CNY\nB,Mug,2,CNY\nC,Mug,abc,CNY\nD,Mug,4,CNY\nA,Mug,5,CNY\nB,Mug,2,CNY\nE,Mug,6,CNY\nE,Mug,7,CNY\n"
	run := func(load sheet.Load) (loaded sheet.Loaded, objections []string, err error) {
		load.BatchRows = 2
		load.OnObjection = func(row batch.Row, cells []string) error {
			objections = append(objections, fmt.Sprint(row.Line, cells, row.Objections()[0].Code))
			return nil
		}
		loaded, err = s.load(t.Context(), file, load)
		return loaded, objections, err
	}
	all := []string{"4 [C Mug abc CNY]not_a_price", "6 [A Mug 5 CNY]duplicate_product", "8 [E Mug 6 CNY]duplicate_product", "9 [E Mug 7 CNY]duplicate_product"}
	stored := func() int {
		count, err := s.products.Count(t.Context(), catalog.Filter{})
		testserver.Must(t, err)
		return count
	}

	_, objections, err := run(sheet.Load{DryRun: true})
	testserver.Must(t, err)
	expect(t, "a dry run's problems", objections, all)
	expect(t, "products after it", stored(), 0)

	_, objections, err = run(sheet.Load{})
	if !problem.HasCode(err, "not_a_price") {
		t.Errorf("got %v", err)
	}
	expect(t, "problems", objections, all[:1])
	expect(t, "products before the faulty batch", stored(), 2)

	loaded, objections, err := run(sheet.Load{Options: batch.Options{SkipErrors: true}})
	testserver.Must(t, err)
	expect(t, "problems skipped", objections, all)
	expect(t, "counts", loaded.Counts, batch.Counts{Created: 1, Unchanged: 3, Invalid: 4})
	expect(t, "A's price", s.get(t, "A").Price, 100)

	drafts, err := s.batches.List(t.Context(), batch.Query{States: []batch.State{batch.Draft}, Limit: 1})
	testserver.Must(t, err)
	expect(t, "drafts left behind", len(drafts), 0)
}

func TestALoadReadsAFieldFirstMentionedFarDown(t *testing.T) {
	t.Parallel()
	s := openShop(t, testserver.SQLite(t))
	_, err := s.load(t.Context(), catalogue(table.HeadRows+1)+`{"sku":"Z","name":"Mug","price":"1","currency":"CNY","campaign_tag":"late"}`, sheet.Load{})
	testserver.Must(t, err)
	expect(t, "tag", s.get(t, "Z").CampaignTag, "late")
}
