package detail

import (
	"fmt"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestAnEntrySwitchesToPlannedValuesInAndOutOfSales(t *testing.T) {
	hour := func(n int) time.Time { return time.Date(2030, 1, 1, n, 0, 0, 0, time.UTC) }
	plan := func(at int, price catalog.Amount) catalog.Offer {
		return catalog.Offer{Lasting: true, Period: catalog.Period{StartsAt: hour(at)}, Sets: catalog.FieldPrice, Price: price}
	}
	listing := catalog.Listing{
		Product: catalog.Product{Values: catalog.Values{Price: 1000, Currency: "CNY", Attributes: "{}"}},
		Offers:  []catalog.Offer{{Period: catalog.Period{StartsAt: hour(2), EndsAt: new(hour(4))}, Sets: catalog.FieldPrice, Price: 500}},
		Plans:   []catalog.Offer{plan(1, 1100), plan(3, 1200), plan(5, 1300)},
	}
	withoutPrior, err := Render(listing)
	testserver.Must(t, err)
	listing.Offers[0].PriorPrice = new(catalog.Amount(900))
	rendered, err := Render(listing)
	testserver.Must(t, err)
	stored, err := codec{}.Encode(rendered)
	testserver.Must(t, err)
	entry, err := codec{}.Decode(stored)
	testserver.Must(t, err)

	for n, want := range []string{"10.00", "11.00", "5.00 11.00 9.00", "5.00 12.00 9.00", "12.00", "13.00"} {
		for _, at := range []time.Time{hour(n), hour(n + 1).Add(-time.Microsecond)} {
			document, err := entry.At(at).Document()
			testserver.Must(t, err)
			got := document.Price
			if document.Sale != nil {
				got = fmt.Sprint(got, " ", document.RegularPrice, " ", document.PriorPrice)
			}
			if got != want {
				t.Errorf("at %s the prices are %s, want %s", at, got, want)
			}
		}
		if next := entry.NextSwitch(hour(n)); n < 5 && !next.Equal(hour(n+1)) {
			t.Errorf("after %d:00 the next switch is at %s", n, next)
		}
		if !entry.At(hour(n)).Agrees(withoutPrior.At(hour(n))) || entry.At(hour(n)).Agrees(withoutPrior.At(hour((n+1)%6))) {
			t.Errorf("at %d:00 the page agrees with the wrong one", n)
		}
	}
}
