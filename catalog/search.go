package catalog

import (
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/internal/database"
)

// Filter picks products by their own values, sales aside. The zero Filter
// matches all.
type Filter struct {
	// Search matches an id, or the start of a SKU or name, in either letter case.
	Search string
	// Anywhere lets Search match within a SKU or name too. That reads every product.
	Anywhere    bool
	Status      Status
	CampaignTag string
	FlashSale   *bool
	// BatchID, if not zero, picks the products that this batch changes or creates.
	BatchID int64
	// Subset, if not nil, narrows the matches to given products or values of declared fields.
	Subset *Subset
}

// Count returns exactly how many products match.
func (s *Store) Count(ctx context.Context, filter Filter) (int, error) {
	var count int64
	err := s.matching(ctx, filter).Count(&count).Error
	return int(count), err
}

// IDs returns the ids of the first limit products that match, in rising order.
// A negative limit means all.
func (s *Store) IDs(ctx context.Context, filter Filter, limit int) ([]int64, error) {
	var ids []int64
	err := s.matching(ctx, filter).Order("id").Limit(limit).Pluck("id", &ids).Error
	return ids, err
}

// All yields every product that matches, by rising id, holding few at a time.
func (s *Store) All(ctx context.Context, filter Filter) iter.Seq2[Listing, error] {
	return func(yield func(Listing, error) bool) {
		ids, err := s.IDs(ctx, filter, -1)
		if err != nil {
			yield(Listing{}, err)
			return
		}
		for chunk := range slices.Chunk(ids, keysPerQuery) {
			if !s.yieldEach(ctx, chunk, yield) {
				return
			}
		}
	}
}

// After yields the products above an id, withdrawn ones too, by rising id. It
// reads few at a time, and misses none that existed when it began.
func (s *Store) After(ctx context.Context, id int64) iter.Seq2[Listing, error] {
	const chunk = 128
	return func(yield func(Listing, error) bool) {
		for after := id; ; {
			var ids []int64
			err := s.eachNumber(ctx, func(id int64) { ids = append(ids, id) },
				"SELECT id FROM shelflife_products WHERE id > ? ORDER BY id LIMIT ?", after, chunk)
			if err != nil {
				yield(Listing{}, err)
				return
			}
			if !s.yieldEach(ctx, ids, yield) || len(ids) < chunk {
				return
			}
			after = ids[chunk-1]
		}
	}
}

// yieldEach reads products and yields them in order. It reports whether to go on.
func (s *Store) yieldEach(ctx context.Context, ids []int64, yield func(Listing, error) bool) bool {
	listings, err := s.inOrder(ctx, ids)
	if err != nil {
		yield(Listing{}, err)
		return false
	}
	for _, listing := range listings {
		if !yield(listing, nil) {
			return false
		}
	}
	return true
}

// CampaignTags returns the tags in use, in order, up to a number that a menu can hold.
func (s *Store) CampaignTags(ctx context.Context) ([]string, error) {
	const limit = 200
	var tags []string
	err := s.db.WithContext(ctx).Model(&Product{}).Where("campaign_tag > ''").
		Distinct().Order("campaign_tag").Limit(limit).Pluck("campaign_tag", &tags).Error
	return tags, err
}

func (s *Store) inOrder(ctx context.Context, ids []int64) ([]Listing, error) {
	found, err := s.ByIDs(ctx, ids)
	listings := make([]Listing, 0, len(found))
	for _, id := range ids {
		if listing, ok := found[id]; ok {
			listings = append(listings, listing)
		}
	}
	return listings, err
}

func (s *Store) matching(ctx context.Context, filter Filter) *gorm.DB {
	return s.matchingBy(ctx, filter, filter.ways()...)
}

// matchingBy is matching with the search replaced by any one of ways.
func (s *Store) matchingBy(ctx context.Context, filter Filter, ways ...clause.Expression) *gorm.DB {
	tx := s.db.WithContext(ctx).Model(&Product{})
	if len(ways) > 0 {
		either := ways[0]
		for _, way := range ways[1:] {
			either = gorm.Expr("? OR ?", either, way)
		}
		tx = tx.Where("(?)", either)
	}
	if filter.Status != "" {
		tx = tx.Where("status = ?", filter.Status)
	}
	if filter.CampaignTag != "" {
		tx = tx.Where("campaign_tag = ?", filter.CampaignTag)
	}
	if filter.FlashSale != nil {
		tx = tx.Where("flash_sale = ?", *filter.FlashSale)
	}
	if filter.BatchID != 0 {
		tx = tx.Where("id IN (SELECT product_id FROM shelflife_batch_rows WHERE batch_id = ? AND outcome IN ('changed', 'created'))", filter.BatchID)
	}
	return filter.Subset.narrow(tx)
}

// ways returns the ways in which a product can match the search; none if there is no search.
func (f Filter) ways() []clause.Expression {
	text := strings.ToValidUTF8(trim(f.Search), "\uFFFD")
	if text == "" {
		return nil
	}
	like := database.HasPrefix
	if f.Anywhere {
		like = database.Contains
	}
	ways := []clause.Expression{like("sku_key", SKUKey(text)), like("name", text)}
	if !isASCII(text) { // SQLite's sku_key keeps the case of other letters
		for _, spelling := range slices.Compact([]string{SKUKey(text), lowerASCII(text), lowerASCII(strings.ToUpper(text))})[1:] {
			ways = append(ways, like("sku_key", spelling))
		}
	}
	if id, err := strconv.ParseInt(text, 10, 64); err == nil {
		ways = append(ways, clause.Eq{Column: "id", Value: id})
	}
	return ways
}
