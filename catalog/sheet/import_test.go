package sheet_test

import (
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var english = new(i18n.Catalog).Printer(i18n.English)

// workbook stores each cell that starts with "#" as the number after it.
func workbook(t testing.TB, rows ...[]string) string {
	t.Helper()
	book := excelize.NewFile()
	defer book.Close()
	for r, row := range rows {
		for c, text := range row {
			cell, _ := excelize.CoordinatesToCellName(c+1, r+1)
			if number, ok := strings.CutPrefix(text, "#"); ok {
				testserver.Must(t, book.SetCellDefault("Sheet1", cell, number))
			} else {
				testserver.Must(t, book.SetCellStr("Sheet1", cell, text))
			}
		}
	}
	packed, err := book.WriteToBuffer()
	testserver.Must(t, err)
	return packed.String()
}

func TestPriceLists(t *testing.T) {
	t.Parallel()
	gbk, err := simplifiedchinese.GBK.NewEncoder().String("货号,价格\nA,12.5\n")
	testserver.Must(t, err)
	point, comma := sheet.Choices{Numbers: sheet.DecimalPoint}, sheet.Choices{Numbers: sheet.DecimalComma}
	const ambiguousPrices = "sku;price\nA;2,4\nB;1.234\nC;1,234\n"
	cases := map[string]struct {
		file    string
		choices sheet.Choices
		want    []string
	}{
		"exact minor units":      {file: "sku,price\nA,4.85\nB,78.60", want: []string{"2 A 4.85", "3 B 78.60"}},
		"no number format":       {file: ambiguousPrices, want: []string{"2 A 2.40", "3 B ambiguous_price", "4 C ambiguous_price"}},
		"decimal point":          {ambiguousPrices, point, []string{"2 A wrong_number_format", "3 B too_many_decimals", "4 C 1234.00"}},
		"decimal comma":          {ambiguousPrices, comma, []string{"2 A 2.40", "3 B 1234.00", "4 C too_many_decimals"}},
		"signs and widths":       {file: "sku,price\nA,\"¥1,299.00\"\n b , １２．５０ \nC,$5", want: []string{"2 A 1299.00", "3 B 12.50", "4 C other_currency"}},
		"currency in the header": {file: "SKU,Price (USD)\nA,5", want: []string{"2 A other_currency"}},
		"currency in a column":   {file: "SKU,Price,币种\nA,5,USD\nB,5,人民币\nC,5,¥", want: []string{"2 A other_currency", "3 B 5.00", "4 C 5.00"}},
		"stored numbers": {
			file: workbook(t, []string{"sku", "price"}, []string{"A", "#19.989999999999998"}, nil, []string{"#416242", "#7"}),
			want: []string{"2 A 19.99", "4 416242 7.00"},
		},
		"stored numbers among typed ones": {
			workbook(t, []string{"sku", "price"}, []string{"A", "#12.5"}, []string{"B", "12,5"}, []string{"C", "#1.234"}, []string{"0017", "1.299"}),
			comma, []string{"2 A 12.50", "3 B 12.50", "4 C ambiguous_price", "5 0017 1299.00"},
		},
		"blank price":             {file: "sku,price\nA,\nB, \nC", want: []string{"2 A unchanged", "3 B unchanged", "4 C unchanged"}},
		"blank SKU":               {file: "sku,price\n,5", want: []string{"2  required"}},
		"SKU that begins another": {file: "sku,price\n416242,11", want: []string{"2 416242 11.00"}},
		"lost zeros":              {file: "sku,price\n17,11", want: []string{"2 17 product_not_found"}},
		"wrapped SKUs": {
			file: "sku;price\n'0017;11\n=\"416242\";11\n`A;11\n\u200eB\u2060;11\n416242\u00ad-L;11",
			want: []string{"2 0017 11.00", "3 416242 11.00", "4 A 11.00", "5 B 11.00", "6 416242-L 11.00"},
		},
		"a promotional price, chosen": {"SKU,Sale price\nA,9", sheet.Choices{Columns: map[sheet.Role]string{sheet.RolePrice: "B"}}, []string{"2 A 9.00"}},
		"a supplier's rate":           {"Item Code,Item Name,Tag,Rate\nA,Becher,new,11", sheet.Choices{Columns: map[sheet.Role]string{sheet.RolePrice: "rate"}}, []string{"2 A 11.00"}},
		"damaged SKU":                 {file: "sku,price\n9.91214E+15,11", want: []string{"2 9.91214E+15 sku_damaged"}},
		"failed formula":              {file: "sku,campaign tag\nA,#N/A", want: []string{"2 A formula_error"}},
		"the same twice":              {file: "A,11\nA,11.00", want: []string{"1 A 11.00", "2 A repeated"}},
		"two prices for one":          {file: "A,10\nA,12", want: []string{"1 A duplicate_product", "2 A duplicate_product"}},
		"untidy": {
			file: "\ufeffAcme price list, May\r\n\r\nItem No.;Remark;UNIT PRICE \r\nA;\"two\r\nlines\";11\r\n;;\r\n;Teas;\r\nItem No.;Remark;UNIT PRICE\r\nB;;12\r\n",
			want: []string{"4 A 11.00", "9 B 12.00"},
		},
		"GBK":                                    {gbk, sheet.Choices{Encoding: "gbk"}, []string{"2 A 12.50"}},
		"unquoted comma":                         {file: "sku,price\nA,12,50\nB,1,299.00\nC,11,", want: []string{"2 A too_many_cells", "3 B too_many_cells", "4 C 11.00"}},
		"comma before a blank":                   {file: "sku,price,note\nA,12,50,\nB,12,50", want: []string{"2 A too_many_cells", "3 B 12.00"}},
		"comma under no header":                  {file: "sku,price,\nA,12,50\nB,11,new", want: []string{"2 A too_many_cells", "3 B 11.00"}},
		"the supplier's own id, name and weight": {file: "ID,SKU,Name,Weight,Price\n2,A,Becher,350,11", want: []string{"2 A 11.00"}},
		"a name wrapped by hand":                 {file: "sku,name\nA,\"Tall \n mug\"", want: []string{"2 A Tall mug"}},
		"by id":                                  {file: "id,price\n2.0,11\nx,11", want: []string{"2 B 11.00", "3  id_invalid"}},
		"other fields":                           {file: "货号,活动标签,权重,秒杀,状态\nA,双十一,5.0,是,下架\nB,,,maybe,", want: []string{"2 A 双十一 5 true withdrawn", "3 B not_a_switch"}},
		"JSON Lines": {
			file: "\n" + `{"sku":"A","price":11.500}` + "\n" + `{"sku":"B","price":"1,234"}` + "\n" + `{"sku":`,
			want: []string{"2 A 11.50", "3 B ambiguous_price", "4  bad_json"},
		},
	}
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		s := stocked(t, db, "A", "B", "C", "416242", "416242-L", "0017")
		for name, c := range cases {
			expect(t, name, s.preview(t, s.stage(t, c.file, c.choices)), c.want)
		}
	})
}

func TestKeysThatJSONLinesBringLate(t *testing.T) {
	t.Parallel()
	s := stocked(t, testserver.SQLite(t), "A", "B", "C", "D")
	file := strings.Repeat(`{"sku":"A","price":"10"}`+"\n", table.HeadRows) +
		`{"sku":"B","id":900,"Campaign Tag":"late"}` + "\n" + `{"sku":"C","Price":"11"}` + "\n" + `{"sku":"D","Price":"1","price":"12","weight":5}`
	rows := s.preview(t, s.stage(t, file, sheet.Choices{Columns: map[sheet.Role]string{sheet.RoleWeight: sheet.None}}))
	expect(t, "late rows", rows[table.HeadRows:], []string{"31 B late", "32 C mixed_keys", "33 D 12.00"})
}

func TestProblemRowsComeBackAsTheyWereGiven(t *testing.T) {
	t.Parallel()
	s := stocked(t, testserver.SQLite(t), "A", "B", "0017")
	const file = "Prices\nSKU;Remark;Price\nA;;10\n17;=cmd;11\nB;;11\nA;again;12\n"
	draft := s.stage(t, file, sheet.Choices{})
	download := func(origin *sheet.Origin) string {
		var written strings.Builder
		testserver.Must(t, s.importer.WriteProblems(t.Context(), &written, table.CSV, english, draft.ID, origin))
		return written.String()
	}
	const clash = `"sku: Lines 3 and 6 name the same product, with different values."`
	const zeros = `"sku: No product has the SKU “17”, but one has “0017”. Spreadsheets drop leading zeros: format the column as text."`
	problems := download(&sheet.Origin{Content: strings.NewReader(file)})
	expect(t, "with the file", problems, "\ufeffLine,Problem,SKU,Remark,Price\n3,"+clash+",A,,10\n4,"+zeros+",17,'=cmd,11\n6,"+clash+",A,again,12\n")
	expect(t, "without it", download(nil), "\ufeffLine,Problem,sku\n3,"+clash+",A\n4,"+zeros+",17\n6,"+clash+",A\n")

	corrected := strings.NewReplacer(",17,", ",0017,", ",A,,10", ",A,,12").Replace(problems)
	expect(t, "corrected", s.preview(t, s.stage(t, corrected, sheet.Choices{})), []string{"2 A 12.00", "3 0017 11.00", "4 A repeated"})
}

func TestAFilePlansASale(t *testing.T) {
	t.Parallel()
	db := testserver.SQLite(t)
	s := stocked(t, db, "A")
	const file = "sku,name,促销价,flash_sale\nA,Other,8,yes\n"
	_, _, err := s.importer.Stage(t.Context(), strings.NewReader(file), sheet.Choices{Purpose: sheet.Sale}, byTest)
	if !problem.HasCode(err, "required") {
		t.Errorf("a sale with no times: %v", err)
	}
	start := db.Now().Add(time.Hour)
	draft, _, err := s.importer.Stage(t.Context(), strings.NewReader(file), sheet.Choices{}, batch.Spec{Actor: "test", StartsAt: &start})
	testserver.Must(t, err)
	_, err = s.batches.Apply(t.Context(), draft.ID, batch.Options{})
	testserver.Must(t, err)
	product := s.get(t, "A")
	during, _ := product.At(start.Add(time.Second))
	expect(t, "regular and sale price", []catalog.Amount{product.Price, during.Price}, []catalog.Amount{1000, 800})
}

func TestAFileCreatesProducts(t *testing.T) {
	t.Parallel()
	s := openShop(t, testserver.SQLite(t))
	choices := sheet.Choices{Purpose: sheet.Upsert, Currency: "EUR", AttributeColumns: []string{"image", "colour"}}
	s.apply(t, "ID,SKU,Title,Price,Published,attributes,Colour,Image\n"+`44,tee,Tee,9.5,0,"{""sizes"":[1.0]}",,a.jpg?w=1&h=2`, choices)
	tee := s.get(t, "tee")
	expect(t, "id", tee.ID, 44)
	expect(t, "values", tee.Values, catalog.Values{
		SKU: "tee", Name: "Tee", Price: 950, Currency: "EUR", Status: catalog.Withdrawn,
		Attributes: `{"Image":"a.jpg?w=1&h=2","sizes":[1.0]}`,
	})
}

func TestAnotherShopsIDsOverwriteNoProduct(t *testing.T) {
	t.Parallel()
	s := stocked(t, testserver.SQLite(t), "A", "B", "C")
	const file = "id,sku,name,price,currency\n1,tee,Tee,10,CNY\n2,B2,Mug,10,CNY\n3,C,Cup,10,CNY"
	expect(t, "with the ids", s.preview(t, s.stage(t, file, upsert)), []string{"2 tee id_taken", "3 B2 B2", "4 C Cup"})

	withoutIDs := sheet.Choices{Purpose: sheet.Upsert, Columns: map[sheet.Role]string{sheet.RoleID: sheet.None}}
	expect(t, "created without them", s.stage(t, file, withoutIDs).Created, 2)
}

func TestAFileThatCannotBeTakenWholeWritesNothing(t *testing.T) {
	t.Parallel()
	db := testserver.SQLite(t)
	s := openShop(t, db)
	for code, file := range map[string]string{
		"too_many_rows":  strings.Repeat("A,1\n", s.batches.MaxRows()+1),
		"wrong_encoding": strings.Repeat("A,1\n", 1000) + "\xbb\xf5,1\n",
		"no_rows":        "sku,price\n",
	} {
		if _, _, err := s.importer.Stage(t.Context(), strings.NewReader(file), sheet.Choices{}, byTest); !problem.HasCode(err, code) {
			t.Errorf("got %v, want %s", err, code)
		}
	}
	var batches int64
	testserver.Must(t, db.Model(&batch.Batch{}).Count(&batches).Error)
	expect(t, "batches", batches, 0)
}
