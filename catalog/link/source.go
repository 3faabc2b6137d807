package link

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// queryTimeout bounds each query, and each transaction, in the shop's database.
const queryTimeout = 20 * time.Second

// A sourceError is a failure of the shop's database, or of the shop's statements there.
type sourceError struct{ error }

func (e sourceError) Unwrap() error { return e.error }

// inSource blames err, if there is one, on the link file's key.
func inSource(key string, err error) error {
	if err == nil {
		return nil
	}
	return sourceError{fmt.Errorf("%s: %w", key, err)}
}

// A querier is the shop's database, or a transaction in it.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// A source reads parts of the shop's query. The server merges the query into the
// statement around it, so that the shop's indexes serve.
type source struct {
	db   querier
	from string
	layout
}

// describe asks the server for the query's columns.
func describe(ctx context.Context, db querier, query string) (source, error) {
	s := source{db: db, from: " FROM (\n" + query + "\n) AS source "}
	err := s.query(ctx, "SELECT *"+s.from+"LIMIT 0", nil, func(rows *sql.Rows) error {
		types, err := rows.ColumnTypes()
		if err == nil {
			if s.layout, err = layoutOf(types); err != nil {
				return badColumns{err}
			}
		}
		return err
	})
	return s, err
}

// badColumns is a fault in the names or types of the query's columns.
type badColumns struct{ error }

func (s source) query(ctx context.Context, query string, args []any, scan func(*sql.Rows) error) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	// Otherwise the server goes on with a slow query while the next is sent.
	// MariaDB and MySQL each take the other's way of saying so for a comment.
	if rest, ok := strings.CutPrefix(query, "SELECT "); ok {
		query = fmt.Sprintf("/*M! SET STATEMENT max_statement_time=%.0f FOR */ SELECT /*+ MAX_EXECUTION_TIME(%d) */ %s", queryTimeout.Seconds(), queryTimeout.Milliseconds(), rest)
	}
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return inSource("read", err)
	}
	defer rows.Close()
	if err := scan(rows); err != nil {
		return inSource("read", err)
	}
	return inSource("read", rows.Err())
}

// scanInto adds the rows of a query to found, and returns how many there were and the last id.
func (s source) scanInto(ctx context.Context, found map[int64]*row, query string) (count int, id int64, err error) {
	cells, targets := make([]sql.NullString, len(s.columns)), []any{&id}
	for i := range cells {
		targets = append(targets, &cells[i])
	}
	err = s.query(ctx, query, nil, func(rows *sql.Rows) error {
		for ; rows.Next(); count++ {
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			if first := found[id]; first == nil {
				found[id] = &row{columns: s.columns, cells: slices.Clone(cells)}
			} else if !slices.Equal(first.cells, cells) {
				first.ambiguous = true
			}
		}
		return nil
	})
	return count, id, err
}

// byIDs returns those of the rows that exist.
func (s source) byIDs(ctx context.Context, ids []int64) (map[int64]*row, error) {
	found := make(map[int64]*row, len(ids))
	for chunk := range slices.Chunk(ids, idsPerQuery) {
		if _, _, err := s.scanInto(ctx, found, "SELECT "+s.selectList()+s.from+"WHERE source.id IN ("+idList(chunk)+")"); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// idsPerQuery stays under the 1,000 at which MariaDB turns a list into a table.
const idsPerQuery = 500

func idList(ids []int64) string {
	var list []byte
	for _, id := range ids {
		list = strconv.AppendInt(append(list, ','), id, 10)
	}
	return string(list[1:])
}

// pageLimit is one more than a page has, so that a page which reaches its upper id is known to be whole.
const pageLimit = pageSize + 1

func (s source) pageQuery(after, upTo int64) string {
	return fmt.Sprintf("SELECT %s%sWHERE source.id > %d AND source.id <= %d ORDER BY source.id LIMIT %d", s.selectList(), s.from, after, upTo, pageLimit)
}

// page returns every row with an id above after and up to end, which is at most upTo.
func (s source) page(ctx context.Context, after, upTo int64) (found map[int64]*row, end int64, err error) {
	found = make(map[int64]*row, pageLimit)
	count, last, err := s.scanInto(ctx, found, s.pageQuery(after, upTo))
	if err != nil || count < pageLimit {
		return found, upTo, err
	}
	// The limit may have fallen between two rows of the last id.
	whole, err := s.byIDs(ctx, []int64{last})
	if found[last] = whole[last]; whole[last] == nil {
		delete(found, last)
	}
	return found, last, err
}

// countBadIDs counts the rows that no page has.
func (s source) countBadIDs(ctx context.Context) (count int, err error) {
	query := fmt.Sprintf("SELECT COUNT(*)%sWHERE source.id IS NULL OR source.id < 1 OR source.id > %d", s.from, math.MaxInt64)
	err = s.query(ctx, query, nil, func(rows *sql.Rows) error {
		if !rows.Next() {
			return nil
		}
		return rows.Scan(&count)
	})
	return count, err
}

// lowestStamp is below every real changed_at, and above MySQL's zero date.
func (s source) lowestStamp() string {
	if s.stamp == numberStamp {
		return "0"
	}
	return "1971-01-01"
}

// recentQuery asks for the rows stamped after its one argument, newest first. It
// never starts later than window ago by the server's clock, so that neither a
// stamp in the future nor the end of summer time hides changes.
func (s source) recentQuery(window time.Duration, limit int) string {
	since := "?"
	if s.stamp == timeStamp {
		since = fmt.Sprintf("LEAST(CAST(? AS DATETIME(6)), NOW(6) - INTERVAL %d MICROSECOND)", window.Microseconds())
	}
	return fmt.Sprintf("SELECT CONCAT(source.id), CONCAT(source.changed_at)%sWHERE source.changed_at > %s ORDER BY source.changed_at DESC LIMIT %d", s.from, since, limit)
}

// recent returns the ids of up to limit rows stamped after since, and the newest stamp.
func (s source) recent(ctx context.Context, since string, window time.Duration, limit int) (ids []int64, newest string, err error) {
	newest = since
	err = s.query(ctx, s.recentQuery(window, limit), []any{since}, func(rows *sql.Rows) error {
		for first := true; rows.Next(); first = false {
			var text sql.NullString
			var stamp string
			if err := rows.Scan(&text, &stamp); err != nil {
				return err
			}
			if first {
				newest = stamp
			}
			if id, err := strconv.ParseInt(text.String, 10, 64); err == nil && id > 0 {
				ids = append(ids, id)
			}
		}
		return nil
	})
	return ids, newest, err
}
