package link

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

const (
	goodsTable = `CREATE TABLE goods (goods_id INT PRIMARY KEY, goods_sn VARCHAR(60) NOT NULL, title VARCHAR(200), price_fen INT,
		list_fen INT, currency CHAR(3) NOT NULL DEFAULT 'CNY', brand VARCHAR(60),
		changed_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, KEY (changed_at)) CHARSET utf8mb4`
	readGoods = "read = '''SELECT goods_id AS id, goods_sn AS sku, title AS name, price_fen / 100 AS price, currency,\n" +
		"brand AS `attributes.brand`, changed_at FROM goods'''\n"
	editPrice  = "edited_here = ['price']\n"
	writePrice = editPrice + "write = 'UPDATE goods SET price_fen = :price_minor WHERE goods_id = :id'\n"
)

var ada = batch.Spec{Actor: "ada", Source: batch.FromForm}

// A shop has a database of its own and a catalogue. Tests take the link's rounds one by one.
type shop struct {
	*Store
	t      testing.TB
	url    string
	theirs *sql.DB
	run    *run
}

func newShop(t testing.TB, db *database.DB, url string, statements ...string) *shop {
	t.Helper()
	log := testserver.Logger(t)
	batches := batch.NewStore(db, settings.Defaults, log)
	t.Cleanup(func() { batches.Close(context.Background()) })
	theirs, err := database.OpenForeign(url, "")
	testserver.Must(t, err)
	t.Cleanup(func() { _ = theirs.Close() })
	s := &shop{Store: NewStore(db, batches, changelog.New(db, log)), t: t, url: url, theirs: theirs}
	s.exec(statements...)
	return s
}

// goodsShop has count goods, G1 to Gn, each at 10.00. Its link has yet to start.
func goodsShop(t *testing.T, count int) *shop {
	t.Helper()
	t.Parallel()
	return newShop(t, testserver.SQLite(t), testserver.MariaDBURL(t), goodsTable, insertGoods(1, count))
}

func insertGoods(from, to int) string {
	var rows []string
	for id := from; id <= to; id++ {
		rows = append(rows, fmt.Sprintf("(%[1]d, 'G%[1]d', 'Goods %[1]d', 1000, '2020-01-01')", id))
	}
	return "INSERT INTO goods (goods_id, goods_sn, title, price_fen, changed_at) VALUES " + strings.Join(rows, ", ")
}

func (s *shop) exec(statements ...string) {
	s.t.Helper()
	for _, statement := range statements {
		_, err := s.theirs.Exec(statement)
		testserver.Must(s.t, err)
	}
}

func writeFile(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), "link.toml")
	testserver.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s *shop) open(file string) *Link {
	s.t.Helper()
	l, err := Open(writeFile(s.t, fmt.Sprintf("database = %q\n%s", s.url, file)))
	testserver.Must(s.t, err)
	s.t.Cleanup(func() { _ = l.Close() })
	return l
}

// takeOver starts a run, as an instance does that gets the lease.
func (s *shop) takeOver(file string) {
	s.t.Helper()
	s.run = s.open(file).newRun(s.Store, testserver.Logger(s.t))
	stored, err := s.run.takeOver(s.t.Context())
	testserver.Must(s.t, err)
	testserver.Must(s.t, s.run.start(s.t.Context(), stored))
}

func (s *shop) link(file string) *shop {
	s.t.Helper()
	s.takeOver(file)
	s.settle()
	return s
}

func (s *shop) poll() {
	s.t.Helper()
	testserver.Must(s.t, s.run.poll(s.t.Context()))
}

func (s *shop) compare() {
	s.t.Helper()
	for s.run.compareSoon.Store(true); s.run.compareSoon.Load() || s.run.comparison != nil; {
		testserver.Must(s.t, s.run.compare(s.t.Context(), state{}))
	}
}

// writeBack writes all that is queued, without the waits between tries.
func (s *shop) writeBack() {
	s.t.Helper()
	testserver.Must(s.t, s.db.Model(&record{}).Where("due_at IS NOT NULL").Update("due_at", s.db.Now()).Error)
	for busy := true; busy; {
		stored, err := s.state(s.t.Context())
		testserver.Must(s.t, err)
		busy, err = s.run.writeBack(s.t.Context(), stored)
		testserver.Must(s.t, err)
	}
}

func (s *shop) settle() {
	s.t.Helper()
	for range 2 {
		s.poll()
		s.compare()
		s.writeBack()
	}
}

func (s *shop) product(id int64) catalog.Listing {
	s.t.Helper()
	product, err := s.products.Get(s.t.Context(), id)
	testserver.Must(s.t, err)
	return product
}

func (s *shop) submit(spec batch.Spec, set catalog.Patch, ids ...int64) batch.Batch {
	s.t.Helper()
	items := make([]batch.Item, len(ids))
	for i, id := range ids {
		items[i] = batch.Item{ID: id, Set: set}
	}
	applied, err := s.batches.Submit(s.t.Context(), spec, batch.Options{Confirm: true}, items...)
	testserver.Must(s.t, err)
	return applied
}

func (s *shop) setPrice(price string, ids ...int64) batch.Batch {
	s.t.Helper()
	return s.submit(ada, catalog.Patch{catalog.FieldPrice: price}, ids...)
}

func (s *shop) startSale(price string, ids ...int64) batch.Batch {
	s.t.Helper()
	spec := ada
	spec.EndsAt = new(time.Now().Add(time.Hour))
	return s.submit(spec, catalog.Patch{catalog.FieldPrice: price}, ids...)
}

func (s *shop) endSale(sale batch.Batch) {
	s.t.Helper()
	draft, err := s.batches.StageSaleEnd(s.t.Context(), ada, sale.ID)
	testserver.Must(s.t, err)
	s.applyDraft(draft.ID)
}

func (s *shop) applyDraft(id int64) {
	s.t.Helper()
	_, err := s.batches.Apply(s.t.Context(), id, batch.Options{Actor: "ada", Confirm: true})
	testserver.Must(s.t, err)
}

func (s *shop) status() Status {
	s.t.Helper()
	status, err := s.Status(s.t.Context())
	testserver.Must(s.t, err)
	return status
}

func (s *shop) onlyDraft() Draft {
	s.t.Helper()
	drafts := s.status().Drafts
	if len(drafts) != 1 {
		s.t.Fatalf("the drafts are %+v, want one", drafts)
	}
	return drafts[0]
}

func (s *shop) want(what string, got, want any) {
	s.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func (s *shop) wantColumn(db *sql.DB, query, want string) {
	s.t.Helper()
	rows, err := db.Query(query)
	testserver.Must(s.t, err)
	defer rows.Close()
	var got []string
	for rows.Next() {
		var cell sql.NullString
		testserver.Must(s.t, rows.Scan(&cell))
		got = append(got, cell.String)
	}
	testserver.Must(s.t, rows.Err())
	s.want(query, strings.Join(got, " "), want)
}

// wantPrices checks the regular prices here, and the table's, in minor units by id.
func (s *shop) wantPrices(ours, theirs string) {
	s.t.Helper()
	s.wantColumn(s.db.Pool(), "SELECT price FROM shelflife_products ORDER BY id", ours)
	s.wantColumn(s.theirs, "SELECT price_fen FROM goods ORDER BY goods_id", theirs)
}

func (s *shop) wantWithdrawn(ids string) {
	s.t.Helper()
	s.wantColumn(s.db.Pool(), "SELECT id FROM shelflife_products WHERE status = 'withdrawn' ORDER BY id", ids)
}

// wantNotes takes each note as its id, its kind and its problem's code.
func (s *shop) wantNotes(want ...string) {
	s.t.Helper()
	found, _, err := s.Notes(s.t.Context(), []Kind{Refused, Suspect, Absent, Outside, Unwritten}, 0, 100)
	testserver.Must(s.t, err)
	got := make([]string, len(found))
	for i, n := range found {
		if got[i] = fmt.Sprint(n.ProductID, " ", n.Kind); n.Problem != nil {
			got[i] += " " + n.Problem.Code
		}
	}
	s.want("the notes", strings.Join(got, ", "), strings.Join(want, ", "))
}

// wantQuiet checks that more rounds write nothing but their times. It needs SQLite.
func (s *shop) wantQuiet() {
	s.t.Helper()
	testserver.Must(s.t, s.db.Exec("CREATE TABLE IF NOT EXISTS writes (name TEXT); DELETE FROM writes").Error)
	for _, table := range []string{"batches", "products", "link_records", "link_notes"} {
		for _, verb := range []string{"INSERT", "UPDATE", "DELETE"} {
			const trigger = "CREATE TRIGGER IF NOT EXISTS %[1]s_%[2]s AFTER %[2]s ON shelflife_%[1]s BEGIN INSERT INTO writes VALUES ('%[2]s %[1]s'); END"
			testserver.Must(s.t, s.db.Exec(fmt.Sprintf(trigger, table, verb)).Error)
		}
	}
	s.settle()
	s.wantColumn(s.db.Pool(), "SELECT DISTINCT name FROM writes", "")
}
