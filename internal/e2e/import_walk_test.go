package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/apptest"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testserver"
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
		b.See("#as-read", b.Sprintf("%s is ambiguous: its mark may stand before decimals or between thousands. Choose the number format.", "11,5"))
		b.Wait(`document.getElementById("field-price_column-notes").hidden`)
		b.Choose("[name=number_format]", "comma")
		b.See("#as-read", "11.5")
		b.Phone()
		b.Inspect("import-choices-phone")
		b.Follow("#columns button.primary")

		b.See("main", "11.50")
	})
}
