package strategy

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/database"
)

// ErrNotFound says that no product has the id.
var ErrNotFound = errors.New("no such product")

// poolSize is large enough that no strategy queues for a connection before the
// database itself is the limit.
const poolSize = 200

// Shop is the database, as the strategies and the peers use it.
type Shop struct {
	url    string
	db     *database.DB
	source detail.Source
}

// Entry is a product's answer, and the version of the row behind it.
type Entry struct {
	Version int64
	Body    []byte
}

// OpenShop connects to a database that Shelflife has migrated.
func OpenShop(ctx context.Context, url string) (*Shop, error) {
	db, err := database.Open(ctx, database.Config{URL: url, MaxConns: poolSize})
	if err != nil {
		return nil, err
	}
	source, err := detail.NewSource(ctx, db)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Shop{url: url, db: db, source: source}, nil
}

// Close closes the connections.
func (s *Shop) Close() { _ = s.db.Close() }

// Source is the same catalogue, for Shelflife's cache service.
func (s *Shop) Source() detail.Source { return s.source }

// Load reads one product.
func (s *Shop) Load(ctx context.Context, id int64) (Entry, error) {
	entries, err := s.LoadAll(ctx, []int64{id})
	if err == nil && len(entries) == 0 {
		err = ErrNotFound
	}
	return entries[id], err
}

// LoadAll reads those of the products that are on sale.
func (s *Shop) LoadAll(ctx context.Context, ids []int64) (map[int64]Entry, error) {
	ctx, cancel := context.WithTimeout(ctx, cachesvc.DefaultLimits().QueryTimeout)
	defer cancel()
	rows, err := s.source.Load(ctx, ids)
	entries := make(map[int64]Entry, len(rows))
	for id, row := range rows {
		if err = errors.Join(err, row.Err); row.Value != nil {
			page := row.Value.At(time.Now())
			body := bytes.NewBuffer(make([]byte, 0, page.Len()))
			_, _ = page.WriteTo(body) // a buffer takes everything
			entries[id] = Entry{row.Version, body.Bytes()}
		}
	}
	return entries, err
}

// Update commits the prices in one statement.
func (s *Shop) Update(ctx context.Context, prices Prices) error {
	var cases, ids []any
	for id, price := range prices {
		cases, ids = append(cases, id, price), append(ids, id)
	}
	statement := "UPDATE shelflife_products SET version = version + 1, updated_at = NOW(6), price = CASE id" +
		strings.Repeat(" WHEN ? THEN ?", len(prices)) + " END WHERE id IN ?"
	return s.db.WithContext(ctx).Exec(statement, append(cases, ids)...).Error
}

// versions reads the products' present versions.
func (s *Shop) versions(ctx context.Context, ids []int64) (rows []struct{ ID, Version int64 }, err error) {
	err = s.db.WithContext(ctx).Raw("SELECT id, version FROM shelflife_products WHERE id IN ?", ids).Scan(&rows).Error
	return rows, err
}

// IDs lists the products, in order.
func (p Prices) IDs() []int64 { return slices.Sorted(maps.Keys(p)) }
