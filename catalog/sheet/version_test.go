package sheet_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func (s shop) export(t *testing.T, format table.Format) string {
	t.Helper()
	var file strings.Builder
	_, err := s.exporter.Products(t.Context(), &file, format, catalog.Filter{})
	testserver.Must(t, err)
	return file.String()
}

func TestAnExportRevertsNoLaterEdit(t *testing.T) {
	t.Parallel()
	s := stocked(t, testserver.SQLite(t), "A", "B", "C")
	exported := s.export(t, table.CSV)
	s.apply(t, "sku,price\nA,12", sheet.Choices{})
	s.apply(t, "sku,status\nB,withdrawn", sheet.Choices{})

	edited := strings.Replace(exported, "C,Mug,10.00", "C,Mug,11.00", 1)
	for _, choices := range []sheet.Choices{{}, upsert} {
		draft := s.stage(t, edited, choices)
		expect(t, "one edit", s.preview(t, draft), []string{"2 A unchanged", "3 B unchanged", "4 C 11.00"})
		expect(t, "outdated rows", draft.File.OutdatedRows, 2)
	}
	expect(t, "outdated prices", s.stage(t, "sku,price,version\nA,10,1\nB,10,1", sheet.Choices{}).File.OutdatedRows, 1)
	clashing := strings.NewReplacer("A,Mug,10.00", "A,Mug,9.00", "B,Mug,10.00", "B,Mug,9.00").Replace(exported)
	expect(t, "the same field", s.preview(t, s.stage(t, clashing, sheet.Choices{})), []string{"2 A " + batch.CodeStale, "3 B 9.00", "4 C unchanged"})

	asBackup := sheet.Choices{Columns: map[sheet.Role]string{sheet.RoleVersion: sheet.None}}
	expect(t, "without its versions", s.preview(t, s.stage(t, exported, asBackup)), []string{"2 A 10.00", "3 B on_sale", "4 C unchanged"})
}

func TestEditsInAnExport(t *testing.T) {
	t.Parallel()
	s := openShop(t, testserver.SQLite(t))
	s.apply(t, "sku,name,price,currency,floor_price,campaign_tag,weight\n0017,Mug,10,CNY,5,may,3", upsert)
	for file, want := range map[string]string{
		"id,sku,floor_price,version\n1,0017,,1":              "2 0017 0.00",
		"sku,campaign_tag,version\n0017,,1":                  "2 0017 ",
		"id,weight,version\n1,,1":                            "2 0017 0",
		"id,sku,price,version\n1,MUG,10,1":                   "2 MUG MUG",
		"id,sku,version\n1,MUG,1":                            "2 MUG MUG",
		"id,sku,name,price,version\n1,0017,Cup,10,1":         "2 0017 Cup",
		"id,price,currency,floor_price,version\n1,2,EUR,1,1": "2 0017 2.00 EUR 1.00",
		"id,sku,price,version\n1,'0017,10,1":                 "2 0017 unchanged",
		"id,sku,price,version\n1,17,10,1":                    "2 0017 sku_damaged",
		"id,sku,price,version\n1,0017,,1":                    "2 0017 required",
		"id,sku,name,price,version\n1,TEE,Tee,10,1":          "2 TEE TEE Tee",
		"sku,floor_price,campaign_tag,weight\n0017,,,3":      "2 0017 unchanged",
	} {
		expect(t, file, s.preview(t, s.stage(t, file, sheet.Choices{})), []string{want})
	}
}

func TestANewSKUAndNameInAnExportNeedConfirming(t *testing.T) {
	t.Parallel()
	for _, choices := range []sheet.Choices{{}, upsert} {
		s := stocked(t, testserver.SQLite(t), "A", "B")
		asks := func(when string, draft batch.Batch) {
			t.Helper()
			_, err := s.batches.Apply(t.Context(), draft.ID, batch.Options{SkipErrors: true})
			if refusal, ok := errors.AsType[*batch.Refusal](err); !ok || refusal.Count != 1 || refusal.Rows[0].Guards != batch.OtherProduct {
				t.Fatalf("%s, %s: %v", choices.Purpose, when, err)
			}
			expect(t, "blamed", problem.All(err)[0].Field, "sku")
		}
		edited := strings.NewReplacer("A,Mug", "TEE,Tee", "B,Mug", "CUP,Mug").Replace(s.export(t, table.CSV))
		if choices.Purpose == sheet.Upsert {
			edited += ",NEW,Pot,5,CNY\n"
		}
		draft := s.stage(t, edited, choices)
		asks("as staged", draft)

		s.apply(t, "sku,price\nA,12", sheet.Choices{})
		_, err := s.batches.Recheck(t.Context(), draft.ID)
		testserver.Must(t, err)
		asks("after a colleague's edit", draft)

		s.apply(t, "sku,name\nA,Beaker", sheet.Choices{})
		_, err = s.batches.Recheck(t.Context(), draft.ID)
		testserver.Must(t, err)
		expect(t, "a conflict", s.preview(t, draft)[0], "2 TEE "+batch.CodeStale)
		draft, err = s.batches.Restage(t.Context(), draft.ID, "test")
		testserver.Must(t, err)
		asks("previewed again", draft)

		_, err = s.batches.Apply(t.Context(), draft.ID, batch.Options{Confirm: true})
		testserver.Must(t, err)
		product := s.get(t, "TEE")
		expect(t, "confirmed", fmt.Sprint(product.ID, " ", product.Name, " ", product.PriceText()), "1 Tee 12.00")
		expect(t, "no version", s.preview(t, s.stage(t, "id,sku,name\n1,HAT,Hat", upsert)), []string{"2 HAT id_taken"})
	}
}

func TestTextTooLongForACellIsNotCleared(t *testing.T) {
	t.Parallel()
	s := stocked(t, testserver.SQLite(t), "A")
	s.apply(t, "sku,description\nA,"+strings.Repeat("😀", 20_000), sheet.Choices{})
	expect(t, "rows", s.preview(t, s.stage(t, s.export(t, table.XLSX), sheet.Choices{})), []string{"2 A unchanged"})
}

func TestACatalogueIsLoadedAgainAfterAnUndo(t *testing.T) {
	t.Parallel()
	s := openShop(t, testserver.SQLite(t))
	for _, price := range []string{"10.00 CNY", "10.00 CNY", "2.00 EUR"} {
		likely, err := s.importer.LikelyPurpose(t.Context())
		testserver.Must(t, err)
		expect(t, "proposed", likely, sheet.Upsert)
		loaded, err := s.load(t.Context(), "sku,name,price\nA,Mug,"+price, sheet.Load{})
		testserver.Must(t, err)
		product := s.get(t, "A")
		expect(t, "as loaded", product.PriceText()+" "+string(product.Currency)+" "+string(product.Status), price+" on_sale")

		undo, err := s.batches.StageUndo(t.Context(), byTest, loaded.Batches[0])
		testserver.Must(t, err)
		_, err = s.batches.Apply(t.Context(), undo.ID, batch.Options{})
		testserver.Must(t, err)
		expect(t, "undone", s.get(t, "A").Status, catalog.Withdrawn)
	}
}
