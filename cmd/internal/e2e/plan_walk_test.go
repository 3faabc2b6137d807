package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestAnOperatorPlansAPriceRiseAndCancelsIt(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		w := bench{Instance: apptest.Embedded(t).Start("--demo", "--prior-price-days", "30"), t: t}
		b := w.Browse(access.Editor, lang)
		inspect := func(name string) {
			b.Inspect(name)
			b.Phone()
			b.Inspect(name + "-phone")
			b.Desktop()
		}
		stage := func(spec batch.Spec, op batch.Op, percent string) string {
			spec.Actor, spec.Source = "editor", batch.FromRule
			draft, err := w.Batches().StageRule(t.Context(), spec, batch.Selection{IDs: []int64{1, 2, 3}}, batch.Rule{Price: batch.PriceRule{Op: op, Value: percent}})
			testserver.Must(t, err)
			return fmt.Sprint("/batches/", draft.ID)
		}
		tomorrow := time.Now().UTC().AddDate(0, 0, 1).Format("2006-01-02T15:04")
		followed := b.Sprintf("%d products have been edited since. The planned values will follow.", 1)

		b.Visit(stage(batch.Spec{Note: "Spring list"}, batch.RaisePercent, "10"))
		b.Click("#choose-time")
		b.Choose("[name=effective_at]", "2020-01-01T00:00")
		b.Follow("#schedule button.primary")
		b.See("#schedule:popover-open", b.Sprintf("The planned time has passed, so nothing was changed. Choose a later one, or apply the values at once."))
		inspect("plan-time")
		b.Choose("[name=effective_at]", tomorrow)
		b.Follow("#schedule button.primary")
		b.See("#apply button.primary", b.Sprintf("Plan the change"))
		inspect("plan-preview")
		b.Apply("#apply button.primary")
		plan := b.Path()
		w.wantStored(1, catalog.FieldPrice, catalog.Sample(1).PriceText())

		b.Visit("/products/1")
		b.See(".planned", b.Sprintf("Take this product out"))
		inspect("plan-product")
		b.Type("[name=price]", "30")
		b.Follow("#product button.primary")
		b.Text("#followed")
		b.Visit(plan)
		b.See("#interims", followed)
		inspect("plan-page")
		b.Visit("/")
		b.See("#agenda", followed)
		b.Screenshot("plan-home")

		b.Visit(stage(batch.Spec{EndsAt: new(time.Now().AddDate(0, 0, 2))}, batch.LowerPercent, "20") + "?tab=changes")
		b.See("#rows", b.Sprintf("Not below the prior price"))
		inspect("prior-preview")
		b.Click("[name=confirm]")
		b.Apply("#apply button.primary")
		b.Visit("/sales")
		b.See(".sale-rows", "New list prices") // the demo's own
		inspect("plan-timeline")

		b.Visit("/products/4")
		b.Type("[name=weight]", "9")
		b.Choose("[name=effective_at]", tomorrow)
		b.Follow("#product button.primary")
		b.Text("#plan")
		b.Visit("/products/2")
		b.Follow(".planned button")
		b.Visit(plan)
		b.See("#plan", b.Sprintf("%d products have been taken out since.", 1))
		b.Follow("#cancel-plan")
		b.See("main", b.Sprintf("Products left in planned change %s: %d.", plan[len("/batches/"):], 0))
		b.Screenshot("plan-cancelled")
	})
}
