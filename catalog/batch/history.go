package batch

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/shelflife/shelflife/catalog"
)

// Revision is one change to a product, with the batch that made it.
type Revision struct {
	Row
	Batch Batch
}

// History returns a product's changes, newest first. If beforeVersion is not
// zero, it continues from the change that made that version.
func (s *Store) History(ctx context.Context, productID, beforeVersion int64, limit int) ([]Revision, error) {
	return s.findRevisions(ctx, limit, "r.product_id = ? AND r.version < ?", productID, cmp.Or(beforeVersion, math.MaxInt64))
}

// PastVersion is a product as it was stored from Since until its next version.
// Its Offers are all that the version had, also those that have ended by now.
type PastVersion struct {
	catalog.Listing
	Since time.Time
	// Batch made the version. It is zero for a product that came from elsewhere,
	// such as a sample or plain SQL.
	Batch Batch
}

// Past returns a product's latest versions, at most limit, oldest first.
func (s *Store) Past(ctx context.Context, productID int64, limit int) ([]PastVersion, error) {
	current, err := s.products.Get(ctx, productID)
	if err != nil {
		return nil, err
	}
	revisions, err := s.History(ctx, productID, current.Version+1, limit)
	if err != nil {
		return nil, err
	}
	offers, err := s.products.PastOffers(ctx, productID)
	if err != nil {
		return nil, err
	}

	var versions []PastVersion
	product := current.Product
	add := func(since time.Time, b Batch) {
		product.UpdatedAt = since
		versions = append(versions, PastVersion{catalog.ListingOf(product, offers), since, b})
	}
	for _, revision := range revisions {
		product.Version = revision.Version
		add(*revision.Batch.AppliedAt, revision.Batch)
		if product.Version--; revision.Batch.Kind == Edit {
			product.Values = product.With(revision.Fields, revision.Old)
		}
	}
	if product.Version > 0 && len(versions) < limit {
		add(product.CreatedAt, Batch{})
	}
	slices.Reverse(versions)
	return versions, nil
}

// PricePoint is a price that checkout charged, or will charge, from At until
// the next point.
type PricePoint struct {
	At             time.Time
	Price, Regular catalog.Amount
	Currency       catalog.Currency
}

// Prices turns the result of Past into the steps of a price chart. It includes
// the sales and planned changes that are still to come.
func Prices(versions []PastVersion) []PricePoint {
	var points []PricePoint
	for i, version := range versions {
		for _, at := range append([]time.Time{version.Since}, version.Switches()...) {
			if at.Before(version.Since) || (i+1 < len(versions) && !at.Before(versions[i+1].Since)) {
				continue
			}
			values, _ := version.At(at)
			points = append(points, PricePoint{At: at, Price: values.Price, Regular: version.RegularAt(at).Price, Currency: values.Currency})
		}
	}
	return slices.CompactFunc(points, func(a, b PricePoint) bool {
		return a.Price == b.Price && a.Regular == b.Regular && a.Currency == b.Currency
	})
}
