package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestAnOperatorLoadsCostsAndRepricesToAMargin(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		w := bench{Instance: apptest.Embedded(t).Start("--demo"), t: t}
		file := filepath.Join(t.TempDir(), "supplier.csv")
		testserver.Must(t, os.WriteFile(file, []byte("Item No.,Name,Unit price,RRP\nMUG-0001,Mug,15.00,30\nTEA-0002,Pot,180.00,300\nTWL-0003,Towel,30.10,60\n"), 0o600))
		b := w.Browse(access.Editor, lang)
		inspect := func(name string) {
			b.Inspect(name)
			b.Phone()
			b.Inspect(name + "-phone")
			b.Desktop()
		}

		b.Visit("/imports")
		b.Click("[name=purpose][value=costs]")
		b.Upload("[name=file]", file)
		b.Follow("main button.primary")
		b.See("#as-read", b.Sprintf("Columns not read: %s", "Name, RRP"))
		b.Follow("#columns button.primary")
		b.See("#rows", b.Sprintf("Under cost"))
		inspect("cost-preview")
		b.Click("[name=confirm]")
		b.Apply("#apply button.primary")
		w.wantStored(2, catalog.FieldCost, "180.00")
		w.wantStored(2, catalog.FieldPrice, catalog.Sample(2).PriceText())
		b.Screenshot("cost-applied")

		b.Follow("#reprice")
		b.See("#rule", b.Sprintf("%s selected", "3"))
		b.See("[data-margin]", "−")
		b.Press("100")
		b.Press(kb.Enter)
		b.See("#rule-problems", b.Sprintf("A margin is a share of the price, so it must be under 100 percent. Twice the cost is a margin of 50."))
		inspect("cost-list")
		b.Type("[name=value]", "40")
		b.Click("[name=more]")
		b.Type("[name=ending]", ".90")
		b.Follow("#rule-preview")
		b.Click("#tab-changes")
		b.See("#rows .margin", "39.8%") // 15.00 of 24.90
		inspect("margin-preview")
		b.Click("[name=confirm]")
		b.Apply("#apply button.primary")
		for id, want := range map[int64]string{1: "24.90", 2: "299.90", 3: "49.90", 4: catalog.Sample(4).PriceText()} {
			w.wantStored(id, catalog.FieldPrice, want)
		}

		b.Visit("/products/1")
		b.See(".facts", "39.8%")
		b.Type("[name=cost]", "25")
		b.Follow("#product button.primary")
		b.See(".notice", b.Sprintf("%s is under the cost, %s. Confirm if that is meant.", "24.90", "25.00"))
		b.Inspect("cost-form")
		b.Click("[name=confirm]")
		b.Follow("#product button.primary")
		w.wantStored(1, catalog.FieldCost, "25.00")
	})
}

func TestAFileOfCostsSetsNothingElse(t *testing.T) {
	t.Parallel()
	erp := stockThreeMugs(apptest.Embedded(t).Start())
	const file = "SKU,Price\nA,4.20\n"
	postImport(erp, "purpose=costs&upsert=true", file).Want(http.StatusUnprocessableEntity, "costs_create")
	postImport(erp, "purpose=costs&ends_at="+inAYear(), file).Want(http.StatusUnprocessableEntity, "not_for_sales")
	postImport(erp, "purpose=costs&price_column=B", file).Want(http.StatusUnprocessableEntity, "unknown_role")
	postImport(erp, "purpose=costs", file).Want(http.StatusCreated)
	erp.Get("/admin/v1/products/1").Want(http.StatusOK, `"cost":"4.20"`, `"price":"10.00"`, `"version":2`)
}
