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

func (p Pages) showKeys(c echo.Context) error {
	ctx := c.Request().Context()
	page := view.Keys{Cursor: c.QueryParam("cursor"), Lifetimes: p.Cache.Lifetimes()}
	ids, next, redisErr := p.Cache.Scan(ctx, page.Cursor, keysPerPage)
	if errors.Is(redisErr, cachesvc.ErrBadCursor) {
		return problem.Malformed("cursor_invalid", "This link does not lead to a page of keys.").On("cursor")
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	var sightings []cachesvc.Sighting
	if redisErr == nil {
		sightings, redisErr = p.Cache.Look(ctx, ids)
	}
	if redisErr == nil {
		page.Sample, redisErr = p.sample(ctx)
	}
	if redisErr != nil {
		page.RedisError = redisErr.Error()
		return console.Render(c, view.KeysPage(page))
	}
	// Read after Redis, the stored version is never the older one by accident.
	products, err := p.Products.ByIDs(ctx, ids)
	if err != nil {
		return err
	}
	page.Next = next
	for i, id := range ids {
		if s := sightings[i]; s.Cached || s.Unusable {
			page.Rows = append(page.Rows, view.Key{Name: p.Cache.Key(id), Product: products[id].Product, Sighting: s})
		}
	}
	return console.Render(c, view.KeysPage(page))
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
