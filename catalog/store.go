package catalog

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

// Store reads the catalogue.
type Store struct {
	db          *database.DB
	primaryOnly bool
	asStored    bool
	priorWindow *func() time.Duration // a pointer, since the released Store is comparable
}

// NewStore returns the catalogue kept in db.
func NewStore(db *database.DB) *Store { return &Store{db: db} }

// Get returns one product, active or withdrawn.
func (s *Store) Get(ctx context.Context, id int64) (Listing, error) {
	found, err := s.ByIDs(ctx, []int64{id})
	if err != nil {
		return Listing{}, err
	}
	listing, ok := found[id]
	if !ok {
		return Listing{}, problem.NotFound("product_not_found", "No product has the id %s.", strconv.FormatInt(id, 10))
	}
	return listing, nil
}

// ByIDs returns those of the products that exist, withdrawn ones too. Each is
// read in one snapshot with its offers. The server is told of ctx's deadline,
// so that it does not go on working for a caller who has left.
func (s *Store) ByIDs(ctx context.Context, ids []int64) (map[int64]Listing, error) {
	listings, err := lookUp(ctx, s, "p.id", "?", ids)
	found := make(map[int64]Listing, len(listings))
	for _, listing := range listings {
		found[listing.ID] = listing
	}
	return found, err
}

// keysPerQuery stays under the 1,000 at which MariaDB turns a list into a table.
const keysPerQuery = 500

const (
	offerColumns = `COALESCE(o.sale_id, 0), o.starts_at, o.ends_at, COALESCE(o.sets, 0), COALESCE(o.price, 0),
	COALESCE(o.campaign_tag, ''), COALESCE(o.weight, 0), COALESCE(o.flash_sale, 0),
	COALESCE(o.from_version, 0), COALESCE(o.until_version, 0), COALESCE(o.lasting, 0)`

	listingTables = `FROM shelflife_products p
LEFT JOIN shelflife_offers o
	ON o.product_id = p.id AND o.until_version = 0 AND (o.ends_at IS NULL OR o.ends_at > ?)
WHERE `
)

// One statement is one snapshot, and one round trip. The last column is NULL
// except in the rows of selectRevisions.
var listingColumns = " " + Columns("p.") + ", p.id, p.version, p.created_at, p.updated_at, " + offerColumns + ", NULL " + listingTables

// lookUp serves every cache fill and every staged row, so it scans by hand.
func lookUp[K cmp.Ordered](ctx context.Context, s *Store, column, placeholder string, keys []K) ([]Listing, error) {
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	var listings []Listing
	for chunk := range slices.Chunk(keys, keysPerQuery) {
		now, window := s.db.Now(), s.window()
		args := append(make([]any, 0, 1+len(chunk)), now)
		for _, key := range chunk {
			args = append(args, key)
		}
		matching := column + " IN (" + strings.Repeat(","+placeholder, len(chunk))[1:] + ")"
		query := listingColumns + matching
		if window > 0 {
			query, args = s.revisionsBeforeSales(matching, window)+" UNION ALL SELECT"+query, slices.Repeat(args, 2)
		}
		found, err := s.listings(ctx, selectWithin(ctx, s.db)+query, args, len(chunk))
		if err != nil {
			return nil, fmt.Errorf("read products: %w", err)
		}
		for i := range found.listings {
			listing := &found.listings[i]
			if listing.setPriorPrices(found.revisions[listing.ID], window, now); !s.asStored {
				listing.catchUp(now)
			}
		}
		listings = append(listings, found.listings...)
	}
	if hidden := Hidden(ctx); hidden != 0 {
		for i := range listings {
			listings[i].Values = listings[i].Without(hidden)
		}
	}
	return listings, nil
}

// selectWithin starts a SELECT that the server abandons at ctx's deadline.
// MariaDB and MySQL each take the other's way of saying so for a comment.
func selectWithin(ctx context.Context, db *database.DB) string {
	deadline, ok := ctx.Deadline()
	if !ok || db.IsSQLite() {
		return "SELECT"
	}
	ms := max(time.Until(deadline).Milliseconds(), 0) + 1
	return fmt.Sprintf("/*M! SET STATEMENT max_statement_time=%d.%03d FOR */ SELECT /*+ MAX_EXECUTION_TIME(%d) */", ms/1000, ms%1000, ms)
}

// scanned is the result of one statement. revisions are by product, in no order.
type scanned struct {
	listings  []Listing
	revisions map[int64][]revision
}

func scanListings(rows *sql.Rows, expected int) (scanned, error) {
	found := scanned{listings: make([]Listing, 0, expected), revisions: map[int64][]revision{}}
	position := make(map[int64]int, expected)
	var (
		p        Product
		o        Offer
		startsAt sql.NullTime
		revised  sql.Null[Fields]
	)
	targets := append(scanTargets(&p.Values), &p.ID, &p.Version, &p.CreatedAt, &p.UpdatedAt, &o.SaleID, &startsAt, &o.EndsAt,
		&o.Sets, &o.Price, &o.CampaignTag, &o.Weight, &o.FlashSale, &o.FromVersion, &o.UntilVersion, &o.Lasting, &revised)
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return scanned{}, err
		}
		o.ProductID, o.StartsAt = p.ID, startsAt.Time
		if revised.Valid {
			found.revisions[p.ID] = append(found.revisions[p.ID], revision{p.Version, p.UpdatedAt, revised.V, p.Values, o})
			continue
		}
		i, seen := position[p.ID]
		if !seen {
			i, position[p.ID] = len(found.listings), len(found.listings)
			found.listings = append(found.listings, Listing{Product: p})
		}
		if startsAt.Valid {
			found.listings[i].add(o)
		}
	}
	return found, rows.Err()
}

// PastOffers returns every offer that a product has had, retired and ended
// ones too, oldest first.
func (s *Store) PastOffers(ctx context.Context, productID int64) ([]Offer, error) {
	var offers []Offer
	err := s.db.WithContext(ctx).Where("product_id = ?", productID).Order("from_version").Find(&offers).Error
	return offers, err
}
