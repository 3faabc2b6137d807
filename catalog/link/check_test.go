package link

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestABadFileIsRefusedByName(t *testing.T) {
	s := goodsShop(t, 1)
	read := func(columns string) string {
		return `read = "SELECT goods_sn AS sku, title AS name, currency, ` + columns + ` FROM goods"`
	}
	write := func(statement string) string { return readGoods + editPrice + `write = "` + statement + `"` }
	for file, want := range map[string]string{
		"":                                    "read: give a SELECT",
		readGoods + "evry = '2s'":             `no key named "evry"`,
		readGoods + "every = 2":               "every: give a time",
		readGoods + "every = 'soon'":          `"every"`,
		readGoods + "pace = 0":                "pace: ",
		readGoods + "time_zone = \"'; DO 1\"": "time_zone: ",
		readGoods + "database_file = 'url'":   "either database or database_file",
		readGoods + "edited_here = ['cost$']": `edited_here: "cost$"`,

		write("DELETE FROM goods WHERE goods_id = :id"):                                      "write: give an UPDATE",
		write("UPDATE goods SET price_fen = :prize WHERE goods_id = :id"):                    "no parameter named :prize",
		write("UPDATE goods SET price_fen = ? WHERE goods_id = :id"):                         "name each parameter",
		write("UPDATE goods SET price_fen = :price"):                                         "neither :id nor :sku",
		write("UPDATE goods SET price_fen = 1 WHERE goods_id = :id"):                         "no parameter for any field",
		write("UPDATE goods SET title = :name WHERE goods_id = :id"):                         `:name needs "name" in edited_here`,
		write("UPDATE goods SET price_fen = :price WHERE goods_id = :id; DROP TABLE goods"):  "only one statement",
		write("UPDATE goods SET fen = :price WHERE goods_id = :id"):                          "'fen'",
		readGoods + "write = 'UPDATE goods SET price_fen = :price_minor WHERE goods_id=:id'": `:price_minor needs "price" in edited_here`,

		read("goods_id AS id"):                                  "no column is named price",
		read("1 AS price"):                                      "no column is named id",
		read("goods_sn AS id, 1 AS price"):                      "the column id is VARCHAR",
		read("goods_id AS id, 1 AS price, brand"):               `the column "brand"`,
		read("goods_id AS id, 1 AS price, 2 AS price"):          "'price'",
		read("goods_id AS id, 1 AS price, brand AS changed_at"): "the column changed_at is VARCHAR",
		read("goods_id AS id, fen AS price"):                    "'fen'",
		"read = 'DELETE FROM goods'":                            "read: ",
	} {
		l, err := Open(writeFile(t, fmt.Sprintf("database = %q\n%s", s.url, file)))
		if err == nil {
			err = cmp.Or(l.Vet(t.Context(), s.Store, testserver.Logger(t)), l.Close())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q, for:\n%s", err, want, file)
		}
	}
	s.wantColumn(s.theirs, "SELECT price_fen FROM goods", "1000")
}

func TestTheURLMayBeInAFileAndIsNeverQuoted(t *testing.T) {
	s := goodsShop(t, 1)
	path := writeFile(t, "database_file = 'url'\n"+readGoods)
	testserver.Must(t, os.WriteFile(filepath.Join(filepath.Dir(path), "url"), []byte(s.url+"\n"), 0o600))
	l, err := Open(path)
	testserver.Must(t, err)
	defer l.Close()
	_, err = l.Examine(t.Context())
	testserver.Must(t, err)

	for _, value := range []string{"hunter@db", "'shop:hunter@db/shop'"} {
		if _, err := Open(writeFile(t, "database = "+value+"\n"+readGoods)); err == nil || strings.Contains(err.Error(), "hunter") {
			t.Errorf("for %s the error is: %v", value, err)
		}
	}
}

func TestStatementsThatHaveWorkedDoNotStopAStart(t *testing.T) {
	s := goodsShop(t, 1).link(readGoods)
	s.exec("DROP TABLE goods")
	testserver.Must(t, s.open(readGoods).Vet(t.Context(), s.Store, testserver.Logger(t)))
	s.want("the round fails", s.run.pollRound(t.Context()) != nil, true)
	s.want("the failure names the table", strings.Contains(s.status().Failure, "goods"), true)
	s.wantWithdrawn("")
}

func TestExamineWarnsOfScansAndRunsNoUpdate(t *testing.T) {
	s := goodsShop(t, 3*pageSize)
	s.exec("UPDATE goods SET list_fen = goods_id, changed_at = changed_at", "ANALYZE TABLE goods")
	read := func(id, rest string) string {
		return `read = "SELECT ` + id + ` AS id, goods_sn AS sku, title AS name, price_fen AS price, currency` + rest + `"`
	}
	for file, want := range map[string]string{
		readGoods + writePrice:                                  "",
		read("list_fen", " FROM goods"):                         "for each page",
		read("DISTINCT goods_id", " FROM goods"):                "for each page",
		read("goods_id", " FROM goods LIMIT 9999"):              "for each page",
		read("goods_id", ", list_fen AS changed_at FROM goods"): "for each poll",
		read("goods_id", ", CAST('2999-01-01' AS DATETIME) AS changed_at FROM goods WHERE goods_id = 1"): "ahead of the server's clock",
		readGoods + editPrice + "write = 'UPDATE goods SET price_fen = :price WHERE goods_sn = :sku'":    "for each UPDATE",
		readGoods + strings.Replace(writePrice, "['price']", "['price', 'weight']", 1):                   "weight never reach",
	} {
		found, err := s.open(file).Examine(t.Context())
		testserver.Must(t, err)
		if got := fmt.Sprint(found.Warnings); !strings.Contains(got, want) || want == "" && found.Warnings != nil {
			t.Errorf("got the warnings %s, want %q, for:\n%s", got, want, file)
		}
	}
	s.exec("ALTER TABLE goods ENGINE = MyISAM")
	_, err := s.open(readGoods + editPrice + "write = 'UPDATE goods SET price_fen = :price WHERE goods_id >= :id'").Examine(t.Context())
	testserver.Must(t, err)
	s.wantColumn(s.theirs, "SELECT DISTINCT price_fen FROM goods", "1000")
}
