package catalog

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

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
}

// Sort is a column to order a list by.
type Sort string

// The orders. Any other value means SortID.
const (
	SortID      Sort = "id"
	SortSKU     Sort = "sku"
	SortName    Sort = "name"
	SortPrice   Sort = "price"
	SortWeight  Sort = "weight"
	SortUpdated Sort = "updated_at"
)

// Query asks for one page of a list.
type Query struct {
	Filter
	Sort          Sort
	Descending    bool
	Offset, Limit int
}

// Page is part of a list.
type Page struct {
	Products []Listing
	// Total counts the matches, but stops CountAhead past the page's start and
	// then sets More. Store.Count gives the exact number.
	Total int
	More  bool
}

// CountAhead keeps a page of a million matches as quick as any other.
const CountAhead = 10_000

// List returns one page of the products that match.
func (s *Store) List(ctx context.Context, query Query) (Page, error) {
	var page Page
	var counted int64
	countTo := max(query.Offset, 0) + CountAhead
	counting := s.matching(ctx, query.Filter).Select("id").Limit(countTo + 1)
	if err := s.db.WithContext(ctx).Table("(?) AS counted", counting).Count(&counted).Error; err != nil || counted == 0 {
		return page, err
	}
	page.Total, page.More = min(int(counted), countTo), int(counted) > countTo

	// Sorting and skipping ids alone lets an index do the work.
	var ids []int64
	err := s.matching(ctx, query.Filter).Order(query.order()).Offset(query.Offset).Limit(query.Limit).Pluck("id", &ids).Error
	if err != nil {
		return page, err
	}
	page.Products, err = s.inOrder(ctx, ids)
	return page, err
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
			listings, err := s.inOrder(ctx, chunk)
			if err != nil {
				yield(Listing{}, err)
				return
			}
			for _, listing := range listings {
				if !yield(listing, nil) {
					return
				}
			}
		}
	}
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
	tx := s.db.WithContext(ctx).Model(&Product{})
	if text := strings.ToValidUTF8(strings.TrimSpace(filter.Search), "\uFFFD"); text != "" {
		like := database.HasPrefix
		if filter.Anywhere {
			like = database.Contains
		}
		id, _ := strconv.ParseInt(text, 10, 64) // no product has the id 0
		tx = tx.Where("id = ? OR ? OR ?", id, like("sku_key", SKUKey(text)), like("name", text))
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
	return tx
}

// order ends in a unique column, so that pages neither repeat nor skip a product.
func (q Query) order() string {
	columns := cmp.Or(map[Sort]string{
		SortSKU:     "sku_key",
		SortName:    "name, id",
		SortPrice:   "price, id",
		SortWeight:  "weight, id",
		SortUpdated: "updated_at, id",
	}[q.Sort], "id")
	if q.Descending {
		return strings.ReplaceAll(columns, ",", " DESC,") + " DESC"
	}
	return columns
}
