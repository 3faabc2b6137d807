package link

import (
	"fmt"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestOneTableWithATimestamp(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		s := newShop(t, db, testserver.MariaDBURL(t), goodsTable, insertGoods(1, 3), "UPDATE goods SET price_fen = 1999, brand = 'A&B 🍵' WHERE goods_id = 2")
		s.link(readGoods + writePrice)
		s.want("product 2", s.product(2).Values, catalog.Values{SKU: "G2", Name: "Goods 2", Price: 1999, Currency: "CNY", Attributes: `{"brand":"A&B 🍵"}`, Status: catalog.OnSale})

		s.submit(ada, catalog.Patch{catalog.FieldAttributes: `{"brand":"A&B 🍵","ours":1}`}, 2)
		s.exec("UPDATE goods SET title = 'Teapot', brand = NULL WHERE goods_id = 2", "INSERT INTO goods (goods_id, goods_sn, title, price_fen) VALUES (9, 'G9', 'New', 5)")
		s.poll()
		s.want("after a poll", []string{s.product(2).Name, s.product(2).Attributes, s.product(9).PriceText()}, []string{"Teapot", `{"ours":1}`, "0.05"})

		edit := s.setPrice("12.50", 1, 2)
		s.want("the backlog", s.status().Backlog > 0, true)
		s.wantProgress(edit, Progress{Total: 2})
		s.settle()
		s.wantPrices("1250 1250 1000 5", "1250 1250 1000 5")
		s.wantProgress(edit, Progress{Total: 2, Written: 2})
		s.want("the version", s.product(1).Version, 2)
		s.want("the backlog", s.status().Backlog, 0)

		_, err := s.batches.Submit(t.Context(), ada, batch.Options{}, batch.Item{ID: 1, Set: catalog.Patch{catalog.FieldName: "Mine"}})
		s.want("an edit of the table's field is refused", problem.HasCode(err, batch.CodeFieldLinked), true)

		s.exec("UPDATE goods SET price_fen = 1100 WHERE goods_id = 3", "DELETE FROM goods WHERE goods_id IN (2, 9)")
		s.settle()
		s.wantNotes("2 absent", "3 outside", "9 absent")
		s.want("the draft", s.onlyDraft().Size, 2)
		testserver.Must(t, s.KeepOurs(t.Context(), "ada", Selection{SeenAt: db.Now()}))
		testserver.Must(t, s.CompareNow(t.Context()))
		s.settle()
		s.wantPrices("1250 1250 1000 5", "1250 1000")

		testserver.Must(t, s.Remove(t.Context(), "ada"))
		s.submit(ada, catalog.Patch{catalog.FieldName: "Mine"}, 1)
		s.want("linked after its removal", s.status().Linked, false)
		s.wantNotes()
	})
}

func TestAJoinWithNoTimestamp(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.SQLite(t), testserver.MariaDBURL(t),
		"CREATE TABLE models (id INT PRIMARY KEY, name TEXT, active BOOL, images JSON)",
		"CREATE TABLE variants (id BIGINT UNSIGNED PRIMARY KEY, model INT, code INT(5) ZEROFILL, price DECIMAL(10, 4), grams FLOAT)",
		"CREATE TABLE tags (variant BIGINT, tag TEXT)",
		`INSERT INTO models VALUES (1, 'Mug', TRUE, '["a.jpg", "b.jpg"]'), (2, 'Cup', FALSE, NULL)`,
		"INSERT INTO variants VALUES (1, 1, 417, 9.9, 1.5), (2, 1, 2, 10, NULL), (3, 2, 3, 10, NULL)",
		"INSERT INTO tags VALUES (1, 'new'), (1, 'new'), (2, 'new'), (2, 'old')")
	s.link(editPrice + "write = 'UPDATE variants SET price = :price WHERE code = :sku'\n" +
		"read = '''SELECT v.id, v.code AS sku, m.name, v.price, 'EUR' AS currency, IF(m.active, 'on_sale', 'withdrawn') AS status, t.tag AS campaign_tag,\n" +
		"m.images AS `attributes.images`, v.grams AS `attributes.grams` -- is it public?\n" +
		"FROM variants v JOIN models m ON m.id = v.model LEFT JOIN tags t ON t.variant = v.id;'''")
	s.want("product 1", s.product(1).Values, catalog.Values{
		SKU: "00417", Name: "Mug", Price: 990, Currency: "EUR", CampaignTag: "new", Attributes: `{"grams":1.5,"images":["a.jpg","b.jpg"]}`, Status: catalog.OnSale,
	})
	s.wantNotes("2 refused duplicate_id")
	s.wantWithdrawn("3")
	s.wantQuiet()

	s.exec("DELETE FROM tags WHERE tag = 'old'", "UPDATE models SET name = 'Beaker', active = TRUE")
	s.setPrice("8.05", 1)
	s.settle()
	s.wantNotes()
	s.wantWithdrawn("")
	s.want("the name", s.product(2).Name, "Beaker")
	s.wantColumn(s.theirs, "SELECT price FROM variants ORDER BY id", "8.0500 10.0000 10.0000")
}

func TestAKeyValueLayoutIsReadOnly(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.SQLite(t), testserver.MariaDBURL(t),
		"CREATE TABLE wp_posts (ID BIGINT UNSIGNED PRIMARY KEY, post_title TEXT, post_type VARCHAR(20), post_status VARCHAR(20), post_modified_gmt DATETIME)",
		"CREATE TABLE wp_postmeta (meta_id SERIAL, post_id BIGINT UNSIGNED, meta_key VARCHAR(255), meta_value LONGTEXT, KEY (post_id))",
		`INSERT INTO wp_posts VALUES (7, 'Mug', 'product', 'publish', '2020-01-01'), (8, 'News', 'post', 'publish', '2020-01-01'),
			(9, 'Cup', 'product', 'draft', '2020-01-01'), (10, 'Set', 'product', 'publish', '2020-01-01')`,
		`INSERT INTO wp_postmeta (post_id, meta_key, meta_value) VALUES (7, '_sku', 'MUG'), (7, '_price', '12.5'), (9, '_sku', 'CUP'), (9, '_price', '3'),
			(10, '_sku', 'SET'), (10, '_price', '')`)
	s.link(`read = '''SELECT p.ID, MAX(IF(m.meta_key = '_sku', m.meta_value, NULL)) AS sku, p.post_title AS name,
		MAX(IF(m.meta_key = '_price', m.meta_value, NULL)) AS price, 'USD' AS currency, IF(p.post_status = 'publish', 'on_sale', 'withdrawn') AS status,
		p.post_modified_gmt AS changed_at FROM wp_posts p JOIN wp_postmeta m ON m.post_id = p.ID WHERE p.post_type = 'product'
		GROUP BY p.ID, p.post_title, p.post_status, p.post_modified_gmt'''`)
	s.want("the price", s.product(7).PriceText(), "12.50")
	s.wantWithdrawn("9")
	s.wantNotes("10 refused required")

	// Writing a meta row does not stamp its post, so only a comparison finds it.
	s.exec("UPDATE wp_postmeta SET meta_value = '13' WHERE post_id = 7 AND meta_key = '_price'")
	s.compare()
	s.want("the price", s.product(7).PriceText(), "13.00")
	s.settle()
	s.wantQuiet()
}

func TestAFaultyRowIsRefusedAlone(t *testing.T) {
	s := goodsShop(t, 7)
	s.exec("ALTER TABLE goods MODIFY price_fen DECIMAL(10, 1)", insertGoods(0, 0),
		"UPDATE goods SET price_fen = NULL WHERE goods_id = 1", "UPDATE goods SET price_fen = 1999.5 WHERE goods_id = 2",
		"UPDATE goods SET title = NULL WHERE goods_id = 3", "UPDATE goods SET goods_sn = 'g4', changed_at = changed_at WHERE goods_id = 5", "UPDATE goods SET price_fen = 0 WHERE goods_id = 6")
	s.link(readGoods + writePrice)
	s.wantNotes("0 refused id_invalid", "1 refused required", "2 refused too_many_decimals", "3 refused required", "5 refused sku_taken", "6 suspect confirmation_required")
	s.wantColumn(s.db.Pool(), "SELECT id FROM shelflife_products ORDER BY id", "4 7")
	s.wantQuiet()

	s.exec("DELETE FROM goods WHERE goods_id < 2", "UPDATE goods SET price_fen = 1999, title = 'Mended', goods_sn = CONCAT('G', goods_id)")
	s.settle()
	s.wantNotes("4 outside", "7 outside")
	s.wantColumn(s.db.Pool(), "SELECT price FROM shelflife_products ORDER BY id", "1999 1999 1000 1999 1999 1000")
	s.want("the drafts", s.status().Drafts, "[]")
}

func TestPagesLoseNoRowAndSplitNoID(t *testing.T) {
	s := goodsShop(t, pageLimit+5)
	s.exec("CREATE TABLE twins (id INT, suffix TEXT)", fmt.Sprintf("INSERT INTO twins VALUES (%[1]d, 'a'), (%[1]d, 'b')", pageLimit), insertGoods(1<<31-1, 1<<31-1))
	s.takeOver(`read = "SELECT goods_id AS id, goods_sn AS sku, CONCAT_WS('', title, suffix) AS name, 1 AS price, currency FROM goods LEFT JOIN twins ON twins.id = goods_id"`)
	s.compare()
	s.wantNotes(fmt.Sprint(pageLimit, " refused duplicate_id"))
	s.wantColumn(s.db.Pool(), "SELECT COUNT(*) FROM shelflife_products", fmt.Sprint(pageLimit+5))

	s.exec(fmt.Sprintf("DELETE FROM goods WHERE goods_id IN (1, %d, %d)", pageSize, pageLimit+1))
	s.compare()
	s.wantWithdrawn(fmt.Sprint(1, pageSize, pageLimit+1))
	s.want("the rows compared", s.status().ComparedRows, pageLimit+3)
}

func TestAPollFindsChangesInAnyTimeZone(t *testing.T) {
	s := goodsShop(t, 3)
	s.exec("ALTER TABLE goods MODIFY changed_at DATETIME NOT NULL")
	for _, offset := range []string{"-8:00", "0:00", "8:00"} {
		stamp := fmt.Sprintf("changed_at = NOW() + INTERVAL '%s' HOUR_MINUTE", offset)
		s.exec("UPDATE goods SET " + stamp + " - INTERVAL 1 MINUTE")
		s.link(readGoods)
		s.exec("UPDATE goods SET title = 'First', " + stamp + " WHERE goods_id = 1")
		s.poll()
		// This one was stamped earlier, and commits later.
		s.exec("UPDATE goods SET title = 'Late " + offset + "', " + stamp + " - INTERVAL 5 SECOND WHERE goods_id = 2")
		s.poll()
		s.want("the name", s.product(2).Name, "Late "+offset)
	}

	s.exec("UPDATE goods SET changed_at = '2999-01-01' WHERE goods_id = 1")
	s.link(readGoods)
	s.exec("UPDATE goods SET title = 'Seen', changed_at = NOW() WHERE goods_id = 3")
	s.poll()
	s.want("the name, with a stamp in the future", s.product(3).Name, "Seen")

	s.exec("ALTER TABLE goods DROP changed_at", "ALTER TABLE goods ADD changed_at INT UNSIGNED NOT NULL DEFAULT 99")
	s.link(readGoods)
	s.exec("UPDATE goods SET title = 'Counted', changed_at = 100 WHERE goods_id = 3")
	s.poll()
	s.want("the name, with a number for a stamp", s.product(3).Name, "Counted")
}

func TestTheWatermarkTrailsByTheOverlap(t *testing.T) {
	start, w := time.Now(), watermark{{newest: "a"}}
	for second, step := range []struct{ newest, since string }{{"b", "a"}, {"c", "a"}, {"c", "b"}, {"c", "c"}, {"d", "c"}} {
		at := start.Add(time.Duration(second) * time.Second)
		if w = w.add(at, at, step.newest, 2*time.Second); w.since() != step.since {
			t.Errorf("after %d s the next poll starts at %s, want %s", second, w.since(), step.since)
		}
	}
}
