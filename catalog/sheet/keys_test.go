package sheet_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/declared"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestAKeyColumnSetsOneAttribute(t *testing.T) {
	t.Parallel()
	s := stocked(t, testserver.SQLite(t), "A", "B", "C")
	s.apply(t, `{"sku":"A","attributes":{"n":1,"brand":"Old"}}`+"\n"+`{"sku":"B","attributes.brand":"Bolt"}`, sheet.Choices{})
	draft := s.stage(t, "SKU,Attributes.brand,attributes.list price,attributes.n\nA,Acme,,2\nB,,9,\nC,#N/A,,\n", sheet.Choices{})
	expect(t, "rows", s.preview(t, draft), []string{`2 A {"n":2,"brand":"Acme"}`, `3 B {"brand":"Bolt","list price":"9"}`, "4 C formula_error"})
	expect(t, "the file", *draft.File, batch.File{})

	_, _, err := s.importer.Stage(t.Context(), strings.NewReader("sku,attributes.a,attributes.a\nA,1,2\n"), sheet.Choices{}, byTest)
	expect(t, "a repeated header is refused", problem.HasCode(err, "ambiguous_column"), true)

	whole := s.stage(t, "sku,brand\nA,Acme\nB,Acme\n", sheet.Choices{AttributeColumns: []string{"brand"}})
	expect(t, "erased keys", whole.File.ErasedKeys, map[string]int{"n": 1})

	file, err := sheet.Open(strings.NewReader("sku,attributes.brand\nA,Cog\nB,Bolt\nC,X\nC,Y\n"), sheet.Choices{})
	testserver.Must(t, err)
	defer file.Close()
	loaded, err := s.importer.Load(t.Context(), file, sheet.Load{Spec: byTest, Options: batch.Options{SkipErrors: true}})
	testserver.Must(t, err)
	expect(t, "loaded", loaded.Counts, batch.Counts{Changed: 1, Unchanged: 1, Invalid: 2})
}

func TestDeclaredFieldsGoOutAndComeBack(t *testing.T) {
	t.Parallel()
	db := testserver.SQLite(t)
	s := stocked(t, db, "A", "B", "C")
	s.apply(t, `{"sku":"A","attributes":{"brand":"=Acme","kg":-1.50}}
		{"sku":"B","attributes":{"brand":["x"],"kg":"heavy"}}
		{"sku":"C","attributes":{"brand":"Cog","kg":3}}`, sheet.Choices{})
	for _, field := range []catalog.DeclaredField{{Key: "brand", Label: "Brand", Type: catalog.TextType}, {Key: "kg", Label: "Kilos", Type: catalog.NumberType}} {
		testserver.Must(t, declared.NewStore(db, testserver.Logger(t)).Declare(t.Context(), "ada", field))
	}
	var file bytes.Buffer
	for _, format := range []table.Format{table.XLSX, table.CSV} {
		file.Reset()
		_, err := s.exporter.Products(t.Context(), &file, format, catalog.Filter{})
		testserver.Must(t, err)
		expect(t, string(format), s.stage(t, file.String(), sheet.Choices{}).Counts, batch.Counts{Unchanged: 3})
	}

	s.apply(t, "sku,attributes.brand\nA,Later\nC,Later\n", sheet.Choices{})
	edited := strings.NewReplacer(",'-1.50", ",", ",heavy", ",7", ",Cog,3", ",Mine,3").Replace(file.String())
	expect(t, "rows", s.preview(t, s.stage(t, edited, sheet.Choices{})),
		[]string{`2 A {"brand":"Later"}`, `3 B {"brand":["x"],"kg":7}`, "4 C " + batch.CodeStale})
}
