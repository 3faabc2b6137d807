package sale_test

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

func TestASaleFromPlanToEarlyEnd(t *testing.T) {
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		ctx, ada := t.Context(), batch.Spec{Actor: "ada"}
		products, batches := catalog.NewStore(db), batch.NewStore(db, settings.Defaults, testserver.Logger(t))
		sales := sale.NewStore(db, batches)
		testserver.Must(t, products.Seed(ctx, 3, nil))
		at := func(id int64, price string) batch.Item {
			return batch.Item{ID: id, Set: catalog.Patch{catalog.FieldPrice: price}}
		}
		apply := func(draft batch.Batch, err error) int64 {
			t.Helper()
			testserver.Must(t, err)
			_, err = batches.Apply(ctx, draft.ID, batch.Options{Confirm: true})
			testserver.Must(t, err)
			return draft.ID
		}
		check := func(id int64, phase sale.Phase, prices ...catalog.Amount) {
			t.Helper()
			got, err := sales.Get(ctx, id)
			testserver.Must(t, err)
			rows, err := sales.Rows(ctx, got, 0, 10)
			if err != nil || got.PhaseAt(db.Now()) != phase || got.Products != len(prices) || len(rows) != len(prices) {
				t.Fatalf("the sale is %+v, %s, with %d rows, %v", got, got.PhaseAt(db.Now()), len(rows), err)
			}
			for i, row := range rows {
				listing, err := products.Get(ctx, row.Product.ID)
				if err != nil || row.Offer.Price != prices[i] || row.Product.Values != catalog.Sample(row.Product.ID) || phase.Open() != (len(listing.Offers) > 0) {
					t.Errorf("row %+v, offers ahead %+v, %v", row, listing.Offers, err)
				}
			}
		}

		inAnHour := new(db.Now().Add(time.Hour))
		id := apply(batches.Stage(ctx, batch.Spec{Actor: "ada", Note: "Winter", EndsAt: inAnHour}, batch.ItemsOf(at(1, "8"), at(2, "9"))))
		check(id, sale.Running, 800, 900)
		apply(sales.StageChange(ctx, ada, id, at(1, "7"), batch.Item{ID: 2, LeaveSale: true}, at(3, "6")))
		check(id, sale.Running, 700, 600)

		addition, err := sales.StageChange(ctx, ada, id, at(2, "5"))
		testserver.Must(t, err)
		keyed := batch.Spec{Actor: "ada", Key: "end"}
		end := apply(sales.StageEnd(ctx, keyed, id))
		if again := apply(sales.StageEnd(ctx, keyed, id)); again != end {
			t.Errorf("the repeated request made batch %d", again)
		}
		if _, err := batches.Apply(ctx, addition.ID, batch.Options{Confirm: true}); !problem.HasCode(err, "sale_over") {
			t.Errorf("a draft from before the end: %v", err)
		}
		check(id, sale.EndedEarly, 700, 600)
		if _, err := sales.StageChange(ctx, ada, id, at(1, "5")); !problem.HasCode(err, "sale_over") {
			t.Errorf("correcting an ended sale: %v", err)
		}
		apply(batches.StageUndo(ctx, ada, end))
		check(id, sale.Running, 700, 600)

		later := apply(batches.Stage(ctx, batch.Spec{Actor: "ada", StartsAt: inAnHour}, batch.ItemsOf(at(2, "5"))))
		check(later, sale.Upcoming, 500)
		apply(batches.StageUndo(ctx, ada, later))
		check(later, sale.Cancelled, 500)
		apply(batches.Stage(ctx, ada, batch.ItemsOf(at(2, "999"))))
		cancelled, err := sales.Get(ctx, later)
		testserver.Must(t, err)
		rows, err := sales.Rows(ctx, cancelled, 0, 10)
		if err != nil || cancelled.End() != nil || rows[0].Regular != catalog.Sample(2) || rows[0].Product.Price != 99900 {
			t.Errorf("the cancelled sale ends at %v, with rows %+v, %v", cancelled.End(), rows, err)
		}

		open, err := sales.Open(ctx, 0, 10)
		testserver.Must(t, err)
		closed, err := sales.Closed(ctx, 0, 10)
		if err != nil || len(open) != 1 || open[0].Name != "Winter" || len(closed) != 1 || closed[0].ID != later {
			t.Errorf("open %+v, closed %+v, %v", open, closed, err)
		}
	})
}

func TestParseTime(t *testing.T) {
	for _, tt := range []struct{ zone, text, want string }{
		{"Asia/Shanghai", "2027-01-01 00:00", "2026-12-31T16:00:00Z"},
		{"Asia/Shanghai", " 2027-01-01T00:00:30 ", "2026-12-31T16:00:30Z"},
		{"Asia/Shanghai", "2027-01-01T00:00:00.25Z", "2027-01-01T00:00:00.25Z"},
		{"Europe/Berlin", "2027-03-28 01:59", "2027-03-28T00:59:00Z"},
		{"Europe/Berlin", "2027-03-28 02:30", "time_skipped"},
		{"Europe/Berlin", "2027-03-28 03:00", "2027-03-28T01:00:00Z"},
		{"America/New_York", "2027-03-14 02:00", "time_skipped"},
		{"Australia/Lord_Howe", "2027-10-03 02:15", "time_skipped"},
		{"Europe/Berlin", "2027-10-31 02:30", "time_repeated"},
		{"Europe/Berlin", "2027-10-31 02:30+01:00", "2027-10-31T01:30:00Z"},
		{"UTC", "2027-02-30 10:00", "not_a_time"},
		{"UTC", "2027-01-01", "not_a_time"},
		{"UTC", " ", ""},
	} {
		zone, err := time.LoadLocation(tt.zone)
		testserver.Must(t, err)
		var got string
		if moment, fault := sale.ParseTime(tt.text, zone); fault != nil {
			got = fault.Code
		} else if moment != nil {
			got = moment.Format(time.RFC3339Nano)
		}
		if got != tt.want {
			t.Errorf("%q in %s: %s, want %s", tt.text, tt.zone, got, tt.want)
		}
	}
}
