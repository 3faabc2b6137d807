package catalog

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"
)

// WithPriorPrices returns a store whose look-ups set the PriorPrice of each offer,
// while window gives more than zero. A look-up is still one statement.
func (s *Store) WithPriorPrices(window func() time.Duration) *Store {
	with := *s
	with.priorWindow = &window
	return &with
}

func (s *Store) window() time.Duration {
	if s.priorWindow == nil || *s.priorWindow == nil {
		return 0
	}
	return (*s.priorWindow)()
}

// selectRevisions follows SELECT. It gives, in the shape of listingColumns, the
// changes of the products in a table w that bear on their prices after since,
// each with the offer that it made. They are the rows of package batch, which
// imports this one.
func (s *Store) selectRevisions(w, since string) string {
	join, index := " STRAIGHT_JOIN ", " FORCE INDEX (by_product)"
	if s.db.IsSQLite() {
		join, index = " CROSS JOIN ", ""
	}
	return " " + Columns("r.old_") + ", r.product_id, r.version, b.applied_at, b.applied_at, " + offerColumns +
		", CASE WHEN b.kind = 'edit' THEN r.fields ELSE 0 END FROM " + w +
		join + "shelflife_batch_rows r" + index + " ON r.product_id = w.product_id AND r.outcome = 'changed'" +
		join + "shelflife_batches b ON b.id = r.batch_id AND b.applied_at IS NOT NULL" +
		" LEFT JOIN shelflife_offers o ON o.product_id = r.product_id AND o.from_version = r.version" +
		fmt.Sprintf(" WHERE b.applied_at > %[1]s AND (b.kind <> 'edit' OR r.fields & %[2]d <> 0) OR o.sets <> 0 AND (o.ends_at IS NULL OR o.ends_at > %[1]s)",
			since, FieldPrice|FieldCurrency|FieldStatus)
}

// revisionsBeforeSales is selectRevisions for those of the matching products, p,
// that have a sale, running or to come. It takes the arguments of listingColumns.
func (s *Store) revisionsBeforeSales(matching string, window time.Duration) string {
	since := "MIN(o.starts_at) - INTERVAL %d SECOND"
	if s.db.IsSQLite() {
		since = "datetime(MIN(o.starts_at), '-%d seconds')"
	}
	since = fmt.Sprintf(since, window/time.Second+1)
	return s.selectRevisions("(SELECT p.id AS product_id, "+since+" AS since "+listingTables+matching+" AND NOT o.lasting GROUP BY p.id) w", "w.since")
}

// setPriorPrices needs the listing as it is stored.
func (l *Listing) setPriorPrices(revisions []revision, window time.Duration, now time.Time) {
	if window == 0 || len(l.Offers) == 0 {
		return
	}
	history := historyOf(*l, revisions, window)
	for i, offer := range l.Offers {
		l.Offers[i].PriorPrice = history.Before(offer, now).Price
	}
}

// PriceHistories reads enough of the products' histories for the sales that start
// at earliest or later. The listings must come from AsStored. They need not be
// the latest, since what is recorded of a version never changes.
func (s *Store) PriceHistories(ctx context.Context, listings []Listing, earliest time.Time, window time.Duration) (map[int64]PriceHistory, error) {
	histories, since := make(map[int64]PriceHistory, len(listings)), earliest.Add(-window).UTC()
	for chunk := range slices.Chunk(listings, keysPerQuery) {
		var args []any
		for _, listing := range chunk {
			args = append(args, listing.ID)
		}
		products := "(SELECT id AS product_id FROM shelflife_products WHERE id IN (" + strings.Repeat(",?", len(chunk))[1:] + ")) w"
		var found scanned
		err := s.query(ctx, selectWithin(ctx, s.db)+s.selectRevisions(products, "?"), append(args, since, since), func(rows *sql.Rows) (err error) {
			found, err = scanListings(rows, 0)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("read past prices: %w", err)
		}
		for _, listing := range chunk {
			histories[listing.ID] = historyOf(listing, found.revisions[listing.ID], window)
		}
	}
	return histories, nil
}
