package link

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var benchRows = flag.Int("link.rows", 1_000_000, "how many rows the benchmark's table has")

// BenchmarkLink measures the link with its default settings, on one server that
// holds both databases and flushes every commit. Run it with -benchtime 1x.
func BenchmarkLink(b *testing.B) {
	s := largeShop(b, *benchRows)
	s.takeOver(readGoods + writePrice)
	b.Run("Compare", func(b *testing.B) { s.under(b).benchmarkCompare(b) })
	b.Run("IdlePoll", func(b *testing.B) { s.under(b).benchmarkIdlePoll(b) })

	// A run starts with a comparison, so these are measured beside one.
	s.start(s.open(readGoods + writePrice))
	s.await("the run to start", func(Status) bool {
		_, err := s.run.ownState(b.Context())
		return err != nil
	})
	b.Run("EditThere", func(b *testing.B) { s.under(b).benchmarkEditThere(b) })
	b.Run("EditHere", func(b *testing.B) { s.under(b).benchmarkEditHere(b) })
	b.Run("WriteBack", func(b *testing.B) { s.under(b).benchmarkWriteBack(b) })
}

func (s shop) under(b *testing.B) *shop {
	s.t = b
	return &s
}

// largeShop has the server generate a catalogue that is already linked. Rows are about 300 bytes.
func largeShop(b *testing.B, rows int) *shop {
	server := testserver.StartDurableMariaDB(b)
	ours := server.NewDatabase(b)
	db := testserver.OpenDatabase(b, database.Config{URL: ours})
	s := newShop(b, db, server.NewDatabase(b), goodsTable, "CREATE TABLE thousand (n INT PRIMARY KEY)",
		"INSERT INTO thousand WITH RECURSIVE t (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM t WHERE n < 999) SELECT n FROM t")
	name := ours[strings.LastIndex(ours, "/")+1:]
	const step = 100_000
	for after := 0; after < rows; after += step {
		upTo := min(after+step, rows)
		part := fmt.Sprintf(" FROM goods WHERE goods_id > %d", after)
		s.exec(fmt.Sprintf(`INSERT INTO goods (goods_id, goods_sn, title, price_fen, brand, changed_at)
			SELECT id, CONCAT('G', LPAD(id, 9, '0')), RPAD(CONCAT('Goods ', LPAD(id, 9, '0')), 190, ' of fine quality'), 1000, RPAD('Brand', 50, '.'), '2020-01-01' + INTERVAL id SECOND
			FROM (SELECT %d + a.n * 1000 + b.n + 1 AS id FROM thousand a, thousand b WHERE a.n < %d) ids WHERE id <= %d ORDER BY id`, after, step/1000, upTo),
			"INSERT INTO "+name+".shelflife_products (id, sku, name, price, currency, attributes) "+
				`SELECT goods_id, goods_sn, TRIM(title), price_fen, currency, CONCAT('{"brand":"', brand, '"}')`+part,
			"INSERT INTO "+name+".shelflife_link_records (product_id, presence, agreed, written, version, attempts) "+
				`SELECT goods_id, 'present', '{"8":"10.00"}', '{"8":"10.00|10.00"}', 1, 0`+part)
	}
	s.exec("ANALYZE TABLE goods, " + name + ".shelflife_products, " + name + ".shelflife_link_records")
	return s
}

// serverCount sums the server's counters whose names match a regular expression.
func (s *shop) serverCount(pattern string) (sum float64) {
	rows, err := s.theirs.Query("SHOW GLOBAL STATUS WHERE Variable_name RLIKE '" + pattern + "'")
	testserver.Must(s.t, err)
	defer rows.Close()
	for rows.Next() {
		var name string
		var value float64
		testserver.Must(s.t, rows.Scan(&name, &value))
		sum += value
	}
	testserver.Must(s.t, rows.Err())
	return sum
}

func (s *shop) benchmarkCompare(b *testing.B) {
	const writes = "^Com_(insert|update|delete)"
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	runtime.GC()
	before := s.serverCount(writes)
	for b.Loop() {
		s.compare()
	}
	metrics.Read(memory) // the runtime never gives address space back, so this is the peak
	b.ReportMetric(float64(memory[0].Value.Uint64())/1e6, "peak-MB")
	b.ReportMetric((s.serverCount(writes)-before)/float64(b.N), "writes/op")
	s.want("the rows compared", s.status().ComparedRows, *benchRows)
	s.wantColumn(s.db.Pool(), "SELECT COUNT(*) FROM shelflife_batches", "0")
	s.wantNotes()
}

func (s *shop) benchmarkIdlePoll(b *testing.B) {
	const rowsRead = "^Handler_read_(key|next|prev|rnd_next)$"
	// Reading the counters moves them too.
	first, second := s.serverCount(rowsRead), s.serverCount(rowsRead)
	selects, reads := s.serverCount("^Com_select$"), s.serverCount(rowsRead)
	for b.Loop() {
		testserver.Must(b, s.run.readRecent(b.Context()))
	}
	b.ReportMetric((s.serverCount(rowsRead)-reads-(second-first))/float64(b.N), "rows-read/op")
	b.ReportMetric((s.serverCount("^Com_select$")-selects)/float64(b.N), "selects/op")
}

// benchmarkEditThere makes each edit just after the last one arrived, which is just
// after a poll: the worst moment.
func (s *shop) benchmarkEditThere(b *testing.B) {
	const edits = 5
	var worst time.Duration
	for round := 0; b.Loop(); round++ {
		for edit := range edits {
			id, name := int64(*benchRows-edit), fmt.Sprint("Edit ", round)
			s.exec(fmt.Sprintf("UPDATE goods SET title = '%s' WHERE goods_id = %d", name, id))
			began := time.Now()
			testserver.Eventually(b, "the edit", func() bool { return s.product(id).Name == name })
			worst = max(worst, time.Since(began))
		}
	}
	b.ReportMetric(worst.Seconds(), "worst-s")
}

// benchmarkEditHere times one price from before its batch until the table has it.
// The link hears of it from the change log, as a follower of the feed does.
func (s *shop) benchmarkEditHere(b *testing.B) {
	const edits = 20
	var worst time.Duration
	for round := 1; b.Loop(); round++ {
		for edit := range edits {
			id, began := int64(*benchRows-edit), time.Now()
			s.setPrice(fmt.Sprint(100*round), id)
			testserver.Eventually(b, "the write", func() bool {
				var fen int
				testserver.Must(b, s.theirs.QueryRow("SELECT price_fen FROM goods WHERE goods_id = ?", id).Scan(&fen))
				return fen == 10_000*round
			})
			worst = max(worst, time.Since(began))
		}
	}
	b.ReportMetric(worst.Seconds(), "worst-s")
}

// benchmarkWriteBack times 10,000 prices, spread over the table, from their batch's commit.
func (s *shop) benchmarkWriteBack(b *testing.B) {
	ids := make([]int64, min(10_000, *benchRows))
	for i := range ids {
		ids[i] = int64(1 + i*(*benchRows/len(ids)))
	}
	for price := 11; b.Loop(); price++ {
		b.StopTimer()
		s.setPrice(fmt.Sprint(price), ids...)
		b.StartTimer()
		s.await("the last write", func(status Status) bool {
			time.Sleep(200 * time.Millisecond) // counting the backlog often would slow the work
			return isIdle(status)
		})
		b.StopTimer()
		s.wantColumn(s.theirs, fmt.Sprint("SELECT COUNT(*) FROM goods WHERE price_fen = ", price*100), fmt.Sprint(len(ids)))
		b.StartTimer()
	}
}
