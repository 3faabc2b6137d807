package changelog_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

// A shop has products A, B and C at 10.00, made by batch 1, and one reader who has read that.
type shop struct {
	t       *testing.T
	db      *database.DB
	batches *batch.Store
	log     *changelog.Log
	cursor  changelog.Cursor
}

var ada = batch.Spec{Actor: "ada", Source: batch.FromAPI}

func newShop(t *testing.T, db *database.DB) *shop {
	logger := testserver.Logger(t)
	s := &shop{t: t, db: db, batches: batch.NewStore(db, settings.Defaults, logger), log: changelog.New(db, logger)}
	t.Cleanup(func() { s.batches.Close(context.Background()) })
	create := ada
	create.Mode, create.Currency = batch.Create, "CNY"
	var items []batch.Item
	for _, sku := range []string{"A", "B", "C"} {
		items = append(items, batch.Item{SKU: sku, Set: catalog.Patch{catalog.FieldName: sku, catalog.FieldPrice: "10"}})
	}
	s.submit(create, items...)
	s.wantChanges("A 10.00 batch.applied 1", "B 10.00 batch.applied 1", "C 10.00 batch.applied 1")
	return s
}

func eachShop(t *testing.T, test func(t *testing.T, s *shop)) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) { test(t, newShop(t, db)) })
}

func price(sku, text string) batch.Item {
	return batch.Item{SKU: sku, Set: catalog.Patch{catalog.FieldPrice: text}}
}

func (s *shop) submit(spec batch.Spec, items ...batch.Item) batch.Batch {
	s.t.Helper()
	return s.apply(s.batches.Stage(s.t.Context(), spec, batch.ItemsOf(items...)))
}

func (s *shop) apply(draft batch.Batch, err error) batch.Batch {
	s.t.Helper()
	testserver.Must(s.t, err)
	applied, err := s.batches.Apply(s.t.Context(), draft.ID, batch.Options{Confirm: true})
	testserver.Must(s.t, err)
	return applied
}

func (s *shop) undo(b batch.Batch) {
	s.t.Helper()
	s.apply(s.batches.StageUndo(s.t.Context(), ada, b.ID))
}

// planSale plans a sale for tomorrow.
func (s *shop) planSale(items ...batch.Item) batch.Batch {
	s.t.Helper()
	spec := ada
	spec.StartsAt, spec.EndsAt = new(s.db.Now().Add(24*time.Hour)), new(s.db.Now().Add(48*time.Hour))
	return s.submit(spec, items...)
}

// pass makes a time of every sale, starts_at or ends_at, one that has come.
func (s *shop) pass(column string) {
	s.t.Helper()
	past := s.db.Now().Add(-time.Second)
	for _, table := range []string{"shelflife_sales", "shelflife_offers", "shelflife_batches"} {
		s.exec("UPDATE "+table+" SET "+column+" = ? WHERE "+column+" IS NOT NULL", past)
	}
}

func (s *shop) exec(statement string, args ...any) {
	s.t.Helper()
	testserver.Must(s.t, s.db.Exec(statement, args...).Error)
}

// cutLog takes the entries after a position out, as a restore would.
func (s *shop) cutLog(position int64) {
	s.t.Helper()
	s.exec("DELETE FROM shelflife_changes WHERE position > ?", position)
	s.exec("UPDATE shelflife_counters SET value = ? WHERE name = 'changes'", position)
}

func (s *shop) appendDue() {
	s.t.Helper()
	testserver.Must(s.t, s.log.AppendDue(s.t.Context()))
}

// read moves the reader on by one page, through the cursor's text.
func (s *shop) read(limit int) (changes []string, more bool) {
	s.t.Helper()
	page, err := s.log.Read(s.t.Context(), s.cursor, limit)
	testserver.Must(s.t, err)
	s.cursor, err = changelog.ParseCursor(page.Next.String())
	testserver.Must(s.t, err)
	for _, c := range page.Changes {
		changes = append(changes, fmt.Sprintf("%s %s %s %d", c.SKU, c.InForce.PriceText(), c.Cause, c.BatchID))
	}
	return changes, page.More
}

// wantChanges reads to the end in small pages, and wants "SKU price cause batch" of each change.
func (s *shop) wantChanges(want ...string) {
	s.t.Helper()
	var got []string
	for more := true; more; {
		var page []string
		page, more = s.read(2)
		got = append(got, page...)
	}
	if !slices.Equal(got, want) {
		s.t.Fatalf("the changes are %q, want %q", got, want)
	}
}

// wantEvents wants "cause batch" of each event after a cursor.
func (s *shop) wantEvents(after changelog.Cursor, want ...string) []changelog.Event {
	s.t.Helper()
	events, err := s.log.Events(s.t.Context(), after, 100)
	testserver.Must(s.t, err)
	var got []string
	for _, e := range events {
		got = append(got, fmt.Sprintf("%s %d", e.Cause, e.BatchID))
	}
	if !slices.Equal(got, want) {
		s.t.Fatalf("the events are %q, want %q", got, want)
	}
	return events
}

func (s *shop) wantUnknown(cursor changelog.Cursor) {
	s.t.Helper()
	_, readErr := s.log.Read(s.t.Context(), cursor, 10)
	_, eventsErr := s.log.Events(s.t.Context(), cursor, 10)
	if !problem.HasCode(readErr, changelog.CodeUnknownCursor) || !problem.HasCode(eventsErr, changelog.CodeUnknownCursor) {
		s.t.Fatalf("cursor %s gives %v and %v, want it unknown", cursor, readErr, eventsErr)
	}
}
