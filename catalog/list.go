package catalog

import (
	"cmp"
	"context"
	"strings"

	"gorm.io/gorm"
)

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

// sortUpTo is how many matches of a search are fetched and sorted.
//
// Left alone, the database walks the index of the sort column until it has a
// page. That is quick only if matches are common and evenly spread: a search for
// "Walnut", by name, walks nearly the whole catalogue. So few matches are
// gathered first, in a subquery whose LIMIT keeps it from being merged.
const sortUpTo = 100_000

// List returns one page of the products that match.
func (s *Store) List(ctx context.Context, query Query) (_ Page, err error) {
	if query.Subset, err = s.intersect(ctx, query.Subset); err != nil {
		return Page{}, err
	}
	query.Offset = max(query.Offset, 0)
	parts, countTo := s.parts(ctx, query.Filter), query.Offset+CountAhead
	counted, known := query.knownCount()
	if !known {
		counted, err = s.countUpTo(ctx, countTo+1, parts...)
	}
	if err != nil || counted == 0 {
		return Page{}, err
	}
	page := Page{Total: min(counted, countTo), More: counted > countTo}
	if query.Limit == 0 {
		return page, nil
	}

	columns, order := query.ordering()
	for i, part := range parts {
		matches := counted
		if page.More {
			matches = sortUpTo + 1
			if len(parts) > 1 {
				if matches, err = s.countUpTo(ctx, matches, part); err != nil {
					return Page{}, err
				}
			}
		}
		if parts[i] = part.Select(columns); matches <= sortUpTo {
			parts[i] = s.db.WithContext(ctx).Table("(?) AS gathered", parts[i].Limit(sortUpTo))
		}
	}
	sorted := parts[0]
	if len(parts) > 1 {
		sorted = s.union(ctx, parts, func(part *gorm.DB) *gorm.DB { return part.Order(order).Limit(query.Offset + query.Limit) })
	}
	var ids []int64
	if err := sorted.Select("id").Order(order).Offset(query.Offset).Limit(query.Limit).Scan(&ids).Error; err != nil {
		return Page{}, err
	}
	page.Products, err = s.inOrder(ctx, ids)
	return page, err
}

// parts returns queries that together match what the filter does. Each way of
// matching a start has an index, which can stop early only in a query of its own.
func (s *Store) parts(ctx context.Context, filter Filter) []*gorm.DB {
	ways := filter.ways()
	if len(ways) == 0 || filter.Anywhere {
		return []*gorm.DB{s.matching(ctx, filter).Session(&gorm.Session{})}
	}
	parts := make([]*gorm.DB, len(ways))
	for i, way := range ways {
		parts[i] = s.matchingBy(ctx, filter, way).Session(&gorm.Session{})
	}
	return parts
}

// countUpTo is exact below limit, and at least limit otherwise.
func (s *Store) countUpTo(ctx context.Context, limit int, parts ...*gorm.DB) (int, error) {
	var count int64
	err := s.union(ctx, parts, func(part *gorm.DB) *gorm.DB { return part.Select("id").Limit(limit) }).Count(&count).Error
	return int(count), err
}

func (s *Store) union(ctx context.Context, parts []*gorm.DB, narrow func(*gorm.DB) *gorm.DB) *gorm.DB {
	selects, queries := make([]string, len(parts)), make([]any, len(parts))
	for i, part := range parts {
		selects[i], queries[i] = "SELECT * FROM (?) AS part", narrow(part)
	}
	return s.db.WithContext(ctx).Table("(?) AS matches", gorm.Expr(strings.Join(selects, " UNION "), queries...))
}

// ordering ends in a unique column, so that pages neither repeat nor skip a product.
func (q Query) ordering() (columns, order string) {
	order = cmp.Or(map[Sort]string{
		SortSKU:     "sku_key",
		SortName:    "name, id",
		SortPrice:   "price, id",
		SortWeight:  "weight, id",
		SortUpdated: "updated_at, id",
	}[q.Sort], "id")
	if columns = order; q.Sort == SortSKU {
		columns += ", id" // ordering by it too would lose the index
	}
	if q.Descending {
		order = strings.ReplaceAll(order, ",", " DESC,") + " DESC"
	}
	return columns, order
}
