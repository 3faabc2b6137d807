package batch_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var priorDays = flag.Int("prior.days", 60, "how many days the model of prior prices is played for")

const day = 24 * time.Hour

// age moves every stored time back, which is as if that much had passed.
func (s *shop) age(by time.Duration) {
	s.t.Helper()
	earlier := "%[1]s = %[1]s - INTERVAL %[2]d SECOND"
	if s.db.IsSQLite() {
		earlier = "%[1]s = datetime(SUBSTR(%[1]s, 1, 19), '-%[2]d seconds') || SUBSTR(%[1]s, 20)"
	}
	for table, columns := range map[string][]string{
		"products": {"created_at"},
		"batches":  {"applied_at", "starts_at", "ends_at", "effective_at"},
		"offers":   {"starts_at", "ends_at"},
		"plans":    {"effective_at"},
	} {
		for i, column := range columns {
			columns[i] = fmt.Sprintf(earlier, column, by/time.Second)
		}
		testserver.Must(s.t, s.db.Exec("UPDATE shelflife_"+table+" SET "+strings.Join(columns, ", ")).Error)
	}
}

// priorOfA returns the prior price of product A's running sale.
func (s *shop) priorOfA() string {
	s.t.Helper()
	product, err := s.products.FromPrimary().WithPriorPrices(s.settings.PriorPriceWindow).GetBySKU(s.t.Context(), "A")
	testserver.Must(s.t, err)
	if _, offer := product.At(s.db.Now()); offer != nil && offer.PriorPrice != nil {
		return product.Currency.Format(*offer.PriorPrice)
	}
	return "none"
}

func TestASaleIsComparedWithThePriorPrice(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.settings.PriorPriceDays = 30
		s.age(40 * day)
		s.submit(ada, price("A", "14"))
		s.submit(ada, inDollars("C"))
		s.age(day)
		sale := ada
		sale.EndsAt = new(s.db.Now().Add(day))
		draft := s.stage(sale, price("A", "11.20"), price("B", "9.99"), price("C", "10"))
		for i, want := range []string{"1000 false true", "1000 false false", "1000 true true"} {
			row := s.rows(draft)[i]
			if got := fmt.Sprint(*row.PriorPrice, row.ShortHistory, row.Guards.Has(batch.NotBelowPrior)); got != want {
				t.Errorf("%s has the prior price, short history and guard %s; want %s", row.New.SKU, got, want)
			}
		}
		s.refusedWith(batch.CodeConfirm)(s.Apply(t.Context(), draft.ID, batch.Options{StrictGuards: true}))
		if applied := s.apply(draft, batch.Options{}); applied.ShortHistories != 1 || s.priorOfA() != "10.00" {
			t.Errorf("%d histories are short, and A's prior price is %s", applied.ShortHistories, s.priorOfA())
		}
		if s.settings.PriorPriceDays = 0; s.priorOfA() != "none" {
			t.Error("there is a prior price while that is off")
		}
	})
}

// A diary is the brute-force model: it notes what checkout charged for product A
// in each stretch of each day, and searches its notes.
type diary struct {
	*shop
	// began is noon, every day.
	began time.Time
	today int
	notes []diaryNote
	// past are the sales and plans so far.
	past []batch.Batch
}

// Sales and plans switch at 06:00, and staff work at noon. The hours are the
// diary's own: the real time that the test takes is far less than one.
const (
	morning = 6
	noon    = 12
)

type diaryNote struct {
	hour   int // from which it held
	price  catalog.Amount
	active bool
	sale   int64
}

func (d *diary) note(hour int) {
	values, offer := d.product("A").At(d.db.Now())
	note := diaryNote{hour: 24*d.today + hour, price: values.Price, active: values.Status == catalog.OnSale}
	if offer != nil {
		note.sale = offer.SaleID
	}
	d.notes = append(d.notes, note)
}

// lowestBefore looks at the notes before an index that held in the window before it.
// It is not sure of one that ended in the hour when the window opened: there, milliseconds decide.
func (d *diary) lowestBefore(index int) (lowest string, sure bool) {
	opens, lowest, sure := d.notes[index].hour-24*d.settings.PriorPriceDays, "none", true
	var least catalog.Amount
	for i := index - 1; i >= 0 && d.notes[i+1].hour >= opens; i-- {
		if n := d.notes[i]; n.active && (lowest == "none" || n.price < least) {
			least, lowest, sure = n.price, catalog.Currency("CNY").Format(n.price), d.notes[i+1].hour > opens
		}
	}
	return lowest, sure
}

// check reports whether there was a sale to check.
func (d *diary) check() bool {
	began := len(d.notes) - 1
	if d.notes[began].sale == 0 {
		return false
	}
	for d.notes[began-1].sale == d.notes[began].sale {
		began--
	}
	want, sure := d.lowestBefore(began)
	if got := d.priorOfA(); sure && got != want {
		d.t.Fatalf("on day %d the prior price is %s, want %s; the diary is %v", d.today, got, want, d.notes)
	}
	return sure
}

func (d *diary) act(dice *rand.Rand) {
	someMorning := func(after int) *time.Time {
		return new(d.began.Add(time.Duration(after+1+dice.IntN(3))*day + (morning-noon)*time.Hour))
	}
	spec, item := ada, price("A", strconv.Itoa(1+dice.IntN(99)))
	var draft batch.Batch
	var err error
	switch move := dice.IntN(12); {
	case move < 2 && len(d.past) > 0:
		draft, err = d.StageUndo(d.t.Context(), ada, d.past[len(d.past)-1-dice.IntN(min(len(d.past), 3))].ID)
	case move == 2 && d.notes[len(d.notes)-1].sale != 0:
		draft, err = d.StageSaleChange(d.t.Context(), ada, d.notes[len(d.notes)-1].sale, batch.ItemsOf(item))
	default:
		switch move {
		case 3, 4:
			spec.EffectiveAt = someMorning(0)
		case 5, 6:
			spec.StartsAt, spec.EndsAt = someMorning(0), someMorning(3)
		case 7:
			spec.EndsAt = someMorning(0)
		case 8:
			item = set("A", catalog.FieldStatus, string([]catalog.Status{catalog.OnSale, catalog.OnSale, catalog.Withdrawn}[dice.IntN(3)]))
		case 9:
			item = set("A", catalog.FieldWeight, strconv.Itoa(d.today))
		}
		draft, err = d.Stage(d.t.Context(), spec, batch.ItemsOf(item))
	}
	if err == nil {
		draft, err = d.ApplyOrDiscard(d.t.Context(), draft.ID, confirmed)
	}
	switch {
	case err != nil && len(problem.All(err)) == 0: // an overlap, or an undo that is too late, is no fault
		d.t.Fatal(err)
	case err == nil && draft.Kind != batch.Edit:
		d.past = append(d.past, draft)
	}
}

func TestPriorPricesAgreeWithADiary(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.settings.PriorPriceDays = 5
		d, dice, checked := &diary{shop: s, began: s.db.Now()}, rand.New(rand.NewPCG(uint64(len(t.Name())), 0)), 0
		d.note(noon)
		for d.today = 1; d.today <= *priorDays; d.today++ {
			s.age((24 + morning - noon) * time.Hour)
			d.note(morning)
			if d.check() {
				checked++
			}
			s.age((noon - morning) * time.Hour)
			d.act(dice) // which first stores any plan, six hours late
			if d.note(noon); d.check() {
				checked++
			}
		}
		if t.Logf("checked %d prior prices", checked); checked < *priorDays/4 {
			t.Error("that proves too little")
		}
	})
}
