package detail

import (
	"context"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/database"
)

// Cache serves products by id.
type Cache = cachesvc.Cache[int64, *Product]

// Source is what a Cache is filled from.
type Source = cachesvc.Source[int64, *Product]

// Row is one product as a Source loads it.
type Row = cachesvc.Row[*Product]

// NewSource returns the catalogue in db, for cachesvc.New.
func NewSource(ctx context.Context, db *database.DB) (Source, error) {
	return NewSourceWithPriorPrices(ctx, db, nil)
}

// NewSourceWithPriorPrices is NewSource for a shop whose sales may state a prior
// price. See [catalog.Store.WithPriorPrices].
func NewSourceWithPriorPrices(ctx context.Context, db *database.DB, window func() time.Duration) (Source, error) {
	owner, err := installation(ctx, db)
	if err != nil {
		return Source{}, fmt.Errorf("identify this installation: %w", err)
	}
	products := catalogue{catalog.NewStore(db).FromPrimary().AsStored().WithPriorPrices(window)}
	return Source{Load: products.load, Index: products, Codec: codec{}, Format: Format, Owner: owner}, nil
}

// installation is the same for all instances on one database. The name is part
// of it because a copy made for staging has the original's token.
func installation(ctx context.Context, db *database.DB) (owner string, err error) {
	query := "SELECT CONCAT(token, ' ', DATABASE()) FROM shelflife_installation"
	if db.IsSQLite() {
		query = "SELECT token FROM shelflife_installation"
	}
	err = db.Pool().QueryRowContext(ctx, query).Scan(&owner)
	return owner, err
}

type catalogue struct {
	store *catalog.Store
}

func (c catalogue) load(ctx context.Context, ids []int64) (map[int64]Row, error) {
	listings, err := c.store.ByIDs(ctx, ids)
	if err != nil {
		return nil, err
	}
	rows := make(map[int64]Row, len(listings))
	for id, listing := range listings {
		row := Row{Version: listing.Version, Withdrawn: listing.Status != catalog.OnSale}
		if !row.Withdrawn {
			row.Value, row.Err = Render(listing)
		}
		rows[id] = row
	}
	return rows, nil
}

func (c catalogue) Created(ctx context.Context) (int64, error) { return c.store.Creations(ctx) }

func (c catalogue) All(ctx context.Context, add func(int64)) error { return c.store.EachID(ctx, add) }

func (c catalogue) Since(ctx context.Context, created int64, add func(int64)) error {
	return c.store.EachIDCreatedAfter(ctx, created, add)
}
