package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestAnOperatorImportsASuppliersSheet(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		instance := apptest.Embedded(t).Start()
		stockThreeMugs(instance)
		file := filepath.Join(t.TempDir(), "五月价格.csv")
		testserver.Must(t, os.WriteFile(file, []byte("Acme, May 2027\r\n\r\n"+gbkPrices), 0o600))
		b := instance.Browse(access.Editor, lang)

		b.Visit("/imports")
		b.Inspect("import-upload")
		b.Upload("[name=file]", file)
		b.Follow("main button.primary")
		b.See(".notice", b.Sprintf("Line %s is not %s text. Choose the encoding that the file was saved in; Excel in Chinese saves GB18030.", "3", "UTF-8"))
		b.Leave(func() { b.Choose("select[name=encoding]", "gb18030") })

		question := b.Sprintf("Several columns hold prices: %s. Choose one.", "零售价, 批发价")
		b.See(".field-error", question)
		b.Inspect("import-choices")
		b.Choose("[name=price_column]", "#2")
		b.See("#as-read", b.Sprintf("Columns not read: %s", "批发价"))
		b.Wait(`document.getElementById("field-price_column-notes").hidden`)
		b.Choose("[name=number_format]", "point")
		b.See("#as-read", b.Sprintf("%s does not fit the chosen number format, %s.", "11,5", "1,234.56"))
		b.Choose("[name=number_format]", "comma")
		b.See("#as-read", "11.5")
		b.Phone()
		b.Inspect("import-choices-phone")
		b.Follow("#columns button.primary")

		b.See("main", "0017") // the hint about leading zeros
		b.Follow(`[href^="/imports/of-batch/"]`)
		b.See("#as-read", "11.5")
		b.Follow("#columns button.primary")
		b.Click("[name=skip_errors]")
		b.Apply("#apply button.primary")
		testserver.Eventually(t, "the imported price", func() bool { return instance.Price(1) == "11.50" })
	})
}

func TestAnOperatorAddsProductsAndPlansTheirSale(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	file := filepath.Join(t.TempDir(), "spring.tsv")
	testserver.Must(t, os.WriteFile(file, []byte("Item No.\tTitle\tColour\tPrice\tOffer\nT-1\tTeapot\tblue\t30\t27\n"), 0o600))
	b := instance.Browse(access.Editor, i18n.English)

	b.Visit("/imports") // an empty shop is offered "Add products"
	b.Upload("[name=file]", file)
	b.Follow("main button.primary")
	choices := b.Path()
	b.Click("#columns summary")
	b.Click(`[name=attribute_column][value="#3"]`)
	b.Type("[name=currency]", "eur")
	b.Inspect("import-products")
	b.Follow("#columns button.primary")
	b.Apply("#apply button.primary")

	b.Visit(choices + "?purpose=sale")
	b.Choose("[name=price_column]", "#5")
	b.See("#as-read", "27")
	b.Follow("#columns button.primary")
	b.See(".field-error", "Give the sale a start, an end, or both.")
	b.Inspect("import-sale")
	b.Choose("[name=ends_at]", time.Now().AddDate(0, 1, 0).Format("2006-01-02")+"T12:00")
	b.Follow("#columns button.primary")
	b.Apply("#apply button.primary")
	instance.Customer.Get("/api/v1/products/1").Want(http.StatusOK, `"price":"27.00"`, `"regular_price":"30.00"`, `"EUR"`, `{"Colour":"blue"}`)
}

func TestTheConsoleReadsAKeyFirstMentionedFarDown(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	stockThreeMugs(instance)
	file := filepath.Join(t.TempDir(), "feed.jsonl")
	lines := strings.Repeat(`{"sku":"A","weight":3}`+"\n", table.HeadRows) + `{"sku":"B","price":"12.50"}`
	testserver.Must(t, os.WriteFile(file, []byte(lines), 0o600))

	b := instance.Browse(access.Editor, i18n.English)
	b.Visit("/imports")
	b.Upload("[name=file]", file)
	b.Follow("main button.primary")
	b.Follow("#columns button.primary")
	b.See("#rows", "12.50")
}
