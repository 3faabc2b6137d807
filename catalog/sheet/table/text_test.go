package table_test

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

// readAll returns each row as "line: cell|cell".
func readAll(file io.Reader, options table.Options) ([]string, error) {
	reader, err := table.Open(file, options)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	var rows []string
	for {
		row, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return rows, err
		}
		if row.Problem != nil {
			row.Cells = []string{row.Problem.Code}
		}
		rows = append(rows, strconv.Itoa(row.Line)+": "+strings.Join(row.Cells, "|"))
	}
}

func expectRows(t *testing.T, file string, options table.Options, want ...string) {
	t.Helper()
	got, err := readAll(iotest.OneByteReader(strings.NewReader(file)), options)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("rows (-want +got):\n%s", diff)
	}
}

func expectRefusal(t *testing.T, file string, options table.Options, code, mention string) {
	t.Helper()
	_, err := readAll(strings.NewReader(file), options)
	if !problem.HasCode(err, code) || !strings.Contains(err.Error(), mention) {
		t.Errorf("got %v, want %s mentioning %q", err, code, mention)
	}
}

func encode(t *testing.T, with encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := with.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	for name, file := range map[string]string{
		"clean":             "A,\"Cup, 5\"\" tall\",1\nB,,2\n",
		"windows":           "\ufeffA,\"Cup, 5\"\" tall\",1\r\nB,,2\r\n",
		"old mac":           "A,\"Cup, 5\"\" tall\",1\rB,,2",
		"semicolons":        "A;Cup, 5\" tall;1\nB;;2\n;;\n",
		"tabs":              "A\tCup, 5\" tall\t1\nB\t\t2\n",
		"bars":              "A|Cup, 5\" tall|1\nB||2\n",
		"full-width commas": "A，Cup, 5\" tall，1\nB，，2\n",
		"padded":            " A , \"Cup, 5\"\" tall\" , 1\u00a0\n\"B\" ,\"\" ,2\x00\n  \n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectRows(t, file, table.Options{}, `1: A|Cup, 5" tall|1`, "2: B||2")
		})
	}
}

func TestLinesAreTheEditors(t *testing.T) {
	t.Parallel()
	expectRows(t, "Title\r\n\r\nA;\"two\r\nlines\"\r\n;\r\n\r\nB;x", table.Options{}, "1: Title", "3: A|two\nlines", "7: B|x")
}

func TestAHeaderSettlesTheSeparator(t *testing.T) {
	t.Parallel()
	options := table.Options{IsHeader: func(cells []string) bool { return cells[0] == "sku" }}
	expectRows(t, "Acme, Inc.\nMay, 2026\nsku;price\nA;1,5\n", options, "1: Acme, Inc.", "2: May, 2026", "3: sku|price", "4: A|1,5")
}

func TestEncodingIsChosen(t *testing.T) {
	t.Parallel()
	const text, want = "货号,价格\n", "1: 货号|价格"
	gbk := encode(t, simplifiedchinese.GBK, text)
	expectRows(t, gbk, table.Options{Encoding: "GB18030"}, want)
	expectRefusal(t, gbk, table.Options{}, "wrong_encoding", "Choose the encoding")
	expectRefusal(t, strings.Repeat("a,b\n", 99)+gbk, table.Options{}, "wrong_encoding", "Line 100")
	expectRefusal(t, "a,\xff\n", table.Options{Encoding: "gbk"}, "wrong_encoding", "not GBK")
	expectRefusal(t, text, table.Options{Encoding: "klingon"}, "unknown_encoding", "klingon")

	expectRows(t, encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), text), table.Options{}, want)
	unmarked := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	expectRows(t, encode(t, unmarked, text), table.Options{Encoding: "utf-16le"}, want)
	expectRefusal(t, encode(t, unmarked, "sku,price\n"), table.Options{}, "wrong_encoding", "Line 1")

	expectRows(t, "\ufeffa,\ufffd\n", table.Options{}, "1: a|\ufffd")
}

func TestAStrayQuoteSwallowsNoRows(t *testing.T) {
	t.Parallel()
	for _, row := range []string{`B,"Big" mug,2`, `B,"Mug,2`, `B,5" mug,"2`} {
		expectRefusal(t, "A,Cup,1\n"+row+"\nC,\"Pot\",3\n", table.Options{}, "bad_quotes", "line 2")
	}
}

func TestAStrayQuoteThatAnInchMarkClosesIsNamed(t *testing.T) {
	t.Parallel()
	options := table.Options{IsHeader: func(cells []string) bool { return cells[0] == "sku" }}
	for _, file := range []string{
		"sku,name,price\nA,\"Mug,10\nB,Cup,11\nC,Pot 5\",12\n",
		"sku;name;price\nA;\"Mug;10,50\nTeas\nC;Pot 5\" ;12,50 €\n",
		"sku,price,name\nA,10,\"Mug\nB,11,Cup\nC,12,Pot 5\"\n",
		"sku,name,size,price\nA,\"Mug,big,10\nB,Cup,small,11\nC,Pot,5\",12\n",
		"sku,name,price\nA,\"Mug,\nB,Cup,11\nC,Pot 5\",12\n",
		"sku,name,price\nA,\"Mug,on request\nB,Cup,11\nC,Pot 5\",12\n",
		"sku,name,price,note\nA,\"Mug,10,new\nB,Cup,11\nC,Pot 5\",12\n",
	} {
		expectRefusal(t, file, options, "bad_quotes", "on line 2 is closed only on line 4")
	}
	expectRows(t, "A,\"Mug, blue\nlarge, 5 inches\",12", table.Options{}, "1: A|Mug, blue\nlarge, 5 inches|12")
	expectRows(t, "A,\"Mug, blue\nlarge, size 5\",12", table.Options{}, "1: A|Mug, blue\nlarge, size 5|12")
}

func TestJSONLines(t *testing.T) {
	t.Parallel()
	expectRows(t, `{"sku":"=A\n1","price":19.90,"more":{"b": 1}}`+"\n\n[1]\n"+`{"a":true,"price":null,"sku":"B"}`+"\n"+`{"sku":"cut`,
		table.Options{}, "1: {\"b\": 1}|19.90|=A\n1", "3: bad_json", "4: ||B|true", "5: bad_json")
	expectRows(t, "// prices\n"+`{"sku":"A"},`, table.Options{}, "1: bad_json", "2: A")
}

func TestRefusedFiles(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, code, mention string }{
		{"", "empty_file", "empty"},
		{"\ufeff\n,,\n", "empty_file", "empty"},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old_excel", "save it as .xlsx"},
		{"<html><table>", "not_a_table", "save it as .xlsx"},
		{"%PDF-1.7", "not_a_table", "CSV"},
		{`[{"sku":"A"}]`, "json_array", "one object a line"},
		{"a,b\n" + strings.Repeat("x,", table.MaxColumns+1), "too_many_columns", "Line 2"},
		{"a,b\nc,\"" + strings.Repeat("long\n", table.MaxRowBytes/4), "row_too_long", "line 2"},
		{"{}\n{\"a\":\"" + strings.Repeat("x", table.MaxRowBytes), "row_too_long", "line 2"},
	} {
		expectRefusal(t, c.file, table.Options{}, c.code, c.mention)
	}
}

func TestAFailedReadIsNotTheEndOfTheFile(t *testing.T) {
	t.Parallel()
	broken := errors.New("connection lost")
	for _, row := range []string{"A,12.50\n", `{"sku":"A"}` + "\n"} {
		for _, rows := range []int{1, 10_000} {
			file := io.MultiReader(strings.NewReader(strings.Repeat(row, rows)+row[:3]), iotest.ErrReader(broken))
			if _, err := readAll(file, table.Options{}); !errors.Is(err, broken) {
				t.Errorf("after %d of %q: got %v", rows, row, err)
			}
		}
	}
}
