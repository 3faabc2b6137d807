package apptest

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// ShopTable is a shop's own table, goods, with a link file that edits its prices.
type ShopTable struct {
	LinkFile string
	// Proxy stands between the link and the table.
	Proxy *testserver.Proxy

	t  testing.TB
	db *sql.DB
}

// NewShopTable makes goods with ids 1 to count, at 10.00, in an empty MySQL database.
func NewShopTable(t testing.TB, databaseURL string, count int) *ShopTable {
	t.Helper()
	db, err := database.OpenForeign(databaseURL, "")
	testserver.Must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	address, err := url.Parse(databaseURL)
	testserver.Must(t, err)
	s := &ShopTable{t: t, db: db, Proxy: testserver.StartProxy(t, address.Host), LinkFile: filepath.Join(t.TempDir(), "link.toml")}
	s.Exec(`CREATE TABLE goods (id INT PRIMARY KEY, sku VARCHAR(60), title VARCHAR(200), price_fen INT, brand VARCHAR(60),
		changed_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6), KEY (changed_at)) CHARSET utf8mb4`)
	s.Exec(`INSERT INTO goods (id, sku, title, price_fen, brand) WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < ?)
		SELECT n, CONCAT('G-', n), CONCAT('Goods ', n), 1000, 'Acme' FROM t`, count)

	address.Host = s.Proxy.Addr
	testserver.Must(t, os.WriteFile(s.LinkFile, fmt.Appendf(nil, `database = %q
read = "SELECT id, sku, title AS name, price_fen / 100 AS price, 'CNY' AS currency, brand AS 'attributes.brand', changed_at FROM goods"
write = "UPDATE goods SET price_fen = :price_minor WHERE id = :id"
edited_here = ["price"]
every = "200ms"
`, address), 0o600))
	return s
}

// Exec runs a statement as the shop's own software would.
func (s *ShopTable) Exec(statement string, args ...any) {
	s.t.Helper()
	testserver.Must(s.t, s.TryExec(statement, args...))
}

// TryExec is Exec for when the server may be down.
func (s *ShopTable) TryExec(statement string, args ...any) error {
	_, err := s.db.Exec(statement, args...)
	return err
}

// Row returns a row's title, and its price in fen.
func (s *ShopTable) Row(id int64) (title string, price int64) {
	s.t.Helper()
	testserver.Must(s.t, s.db.QueryRow("SELECT title, price_fen FROM goods WHERE id = ?", id).Scan(&title, &price))
	return title, price
}

// AwaitPrice waits until a row has a price, in fen.
func (s *ShopTable) AwaitPrice(id, want int64) {
	s.t.Helper()
	testserver.Eventually(s.t, fmt.Sprintf("row %d to cost %d", id, want), func() bool {
		_, price := s.Row(id)
		return price == want
	})
}
