package sheet_test

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// awkward is text that a file format, a spreadsheet or the importer might take for something else.
var awkward = rapid.OneOf(
	rapid.SampledFrom([]string{"+1", "=A1", "'=A1", "-", "@", "＝1", "0017", "1.234", "TRUE", "sku", "_x000D_", `"`, `\.`, "1e5", "'17", `="1"`, "a\u200db"}),
	rapid.StringOfN(rapid.RuneFrom([]rune("a0'\"=,;|，\t\n _x杯😀<&\ufffd")), 1, 8, -1),
	rapid.StringN(1, 8, -1),
)

func anyProduct(t *rapid.T) catalog.Patch {
	currency := rapid.SampledFrom([]catalog.Currency{"CNY", "JPY", "KWD"}).Draw(t, "currency")
	amount := rapid.Custom(func(t *rapid.T) string {
		return currency.Format(catalog.Amount(rapid.Int64Range(0, int64(catalog.MaxAmount)).Draw(t, "amount")))
	})
	text := func(field catalog.Fields) string {
		return awkward.Filter(func(text string) bool { return catalog.Patch{field: text}.Check() == nil }).Draw(t, field.String())
	}
	attributes, _ := json.Marshal(rapid.MapOfN(awkward, awkward, 0, 2).Draw(t, "attributes"))
	return catalog.Patch{
		catalog.FieldSKU: text(catalog.FieldSKU), catalog.FieldName: text(catalog.FieldName),
		catalog.FieldDescription: text(catalog.FieldDescription), catalog.FieldCampaignTag: text(catalog.FieldCampaignTag),
		catalog.FieldCurrency: string(currency), catalog.FieldPrice: amount.Draw(t, "price"), catalog.FieldFloorPrice: amount.Draw(t, "floor"),
		catalog.FieldWeight:     strconv.Itoa(rapid.IntRange(0, catalog.MaxWeight).Draw(t, "weight")),
		catalog.FieldFlashSale:  strconv.FormatBool(rapid.Bool().Draw(t, "flash")),
		catalog.FieldStatus:     string(rapid.SampledFrom([]catalog.Status{catalog.OnSale, catalog.Withdrawn}).Draw(t, "status")),
		catalog.FieldAttributes: string(attributes),
	}
}

func TestExportThenImportChangesNothing(t *testing.T) {
	t.Parallel()
	s, ctx := openShop(t, testserver.SQLite(t)), t.Context()
	rapid.Check(t, func(t *rapid.T) {
		_, err := s.batches.Submit(ctx, batch.Spec{Actor: "test", Mode: batch.Upsert}, batch.Options{Confirm: true}, batch.Item{ID: 1, Set: anyProduct(t)})
		if err != nil {
			t.Fatal(err)
		}
		var file bytes.Buffer
		format := rapid.SampledFrom([]table.Format{table.CSV, table.XLSX}).Draw(t, "format")
		if _, err := s.exporter.Products(ctx, &file, format, catalog.Filter{}); err != nil {
			t.Fatal(err)
		}
		choices := sheet.Choices{Purpose: rapid.SampledFrom([]sheet.Purpose{sheet.Update, sheet.Upsert}).Draw(t, "purpose")}
		draft, layout, err := s.importer.Stage(ctx, &file, choices, byTest)
		if err != nil || draft.Counts != (batch.Counts{Unchanged: 1}) {
			rows, _ := s.batches.Rows(ctx, draft.ID, batch.RowFilter{}, 0, 1)
			t.Fatalf("imported as %+v: %v", rows, err)
		}
		if unread := layout.Unread(); unread != "" {
			t.Fatalf("nothing changed only because %s was not read", unread)
		}
	})
}

func TestAnExportMovesACatalogueWhole(t *testing.T) {
	t.Parallel()
	from := openShop(t, testserver.MariaDB(t))
	testserver.Must(t, from.products.Seed(t.Context(), 60, nil))
	export := func(s shop, format table.Format) string {
		var file strings.Builder
		count, err := s.exporter.Products(t.Context(), &file, format, catalog.Filter{})
		testserver.Must(t, err)
		expect(t, "products", count, 60)
		return file.String()
	}
	to := openShop(t, testserver.SQLite(t))
	to.apply(t, export(from, table.XLSX), upsert)
	expect(t, "the copy", export(to, table.CSV), export(from, table.CSV))
}

func TestABatchsExportHasItsPricesBesideTodays(t *testing.T) {
	t.Parallel()
	s := stocked(t, testserver.SQLite(t), "A", "B")
	first := s.apply(t, "sku,price,campaign_tag\nA,11,+1\nB,10,", sheet.Choices{})
	s.apply(t, "A,12", sheet.Choices{})
	var file strings.Builder
	_, err := s.exporter.Batch(t.Context(), &file, table.CSV, first.ID)
	testserver.Must(t, err)
	expect(t, "export", file.String(), "\ufeff"+
		"id,sku,name,price,currency,floor_price,campaign_tag,weight,flash_sale,status,description,attributes,price_before_batch,price_in_batch,version,cost\n"+
		"1,A,Mug,12.00,CNY,,'+1,0,false,on_sale,,{},10.00,11.00,3,\n")
	expect(t, "imported again", s.preview(t, s.stage(t, file.String(), sheet.Choices{})), []string{"2 A unchanged"})
}
