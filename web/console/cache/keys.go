package cache

import (
	"context"
	"errors"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/problem"
	view "github.com/shelflife/shelflife/views/cache"
	"github.com/shelflife/shelflife/web/console"
)

const (
	keysPerPage = 50
	// sampleSize bounds what one view of the page costs Redis.
	sampleSize = 2000
)

func errBadCursor() error {
	return problem.Malformed("cursor_invalid", "This link does not lead to a page of keys.").On("cursor")
}

func (p Pages) showKeys(c echo.Context) (err error) {
	ctx := c.Request().Context()
	page := view.Keys{Cursor: c.QueryParam("cursor"), Lifetimes: p.Cache.Lifetimes(), OtherTeams: p.hasOtherTeams()}
	if page.Search, err = typedSearch(c); err != nil {
		return err
	}
	if page.Search != "" {
		err = p.search(ctx, &page)
	} else {
		err = p.browse(ctx, &page)
	}
	if err != nil {
		return err
	}
	return console.Render(c, view.KeysPage(page))
}

// browse fills the page with the entries at its cursor.
func (p Pages) browse(ctx context.Context, page *view.Keys) error {
	ids, next, redisErr := p.Cache.Scan(ctx, page.Cursor, keysPerPage)
	if errors.Is(redisErr, cachesvc.ErrBadCursor) {
		return errBadCursor()
	}
	if redisErr == nil {
		page.Sample, redisErr = p.sample(ctx)
	}
	if redisErr != nil {
		page.RedisError, ids = redisErr.Error(), nil
	}
	err := p.addRows(ctx, page, slices.Compact(slices.Sorted(slices.Values(ids))))
	page.Rows, page.Next = slices.DeleteFunc(page.Rows, func(row view.Key) bool { return !row.Cached && !row.Unusable }), next
	return err
}

// addRows adds a row for each id, cached or not. A failure of Redis goes on the page.
func (p Pages) addRows(ctx context.Context, page *view.Keys, ids []int64) error {
	sightings, redisErr := p.Cache.Look(ctx, ids)
	if redisErr != nil {
		page.RedisError, ids = redisErr.Error(), nil
	}
	// Read after Redis, the stored version is never the older one by accident.
	products, err := p.Products.ByIDs(ctx, ids)
	if err != nil {
		return err
	}
	var differing []int64
	if p.Auditor != nil {
		differing, err = p.Auditor.Differing(ctx, ids) // which a read-only database refuses
	}
	for i, id := range ids {
		page.Rows = append(page.Rows, view.Key{
			Name: p.Cache.Key(id), Product: products[id].Product, Sighting: sightings[i],
			Differs: slices.Contains(differing, id), Uncompared: err != nil,
		})
	}
	return nil
}

// sample takes the first keys that SCAN gives, whose order has nothing to do
// with their expiry.
func (p Pages) sample(ctx context.Context) (view.Sample, error) {
	ids, next, err := p.Cache.Scan(ctx, "", sampleSize)
	if err != nil {
		return view.Sample{}, err
	}
	sightings, err := p.Cache.Look(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
	sample := view.Sample{Whole: next == ""}
	for _, s := range sightings {
		if s.Cached {
			sample.TTLs = append(sample.TTLs, s.TTL)
		}
	}
	return sample, err
}
