package admin

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/web"
)

// Looker is what ProductCache needs of the cache.
type Looker interface {
	Key(id int64) string
	Look(ctx context.Context, ids []int64) ([]cachesvc.Sighting, error)
}

// ProductCache is the route that compares a product's entry with its row.
type ProductCache struct {
	Products  *catalog.Store
	Cache     Looker
	Publisher *publish.Publisher
}

// MountProductCache adds the route.
func (r *Router) MountProductCache(route ProductCache) {
	r.get("/products/:id/cache", route.show)
}

type productCacheBody struct {
	Key    string `json:"key"`
	Cached bool   `json:"cached"`
	// These two are null unless Cached.
	TTLMillis     *int64 `json:"ttl_ms"`
	CachedVersion *int64 `json:"cached_version"`
	DBVersion     int64  `json:"db_version"`
	// VisibleBy is for the latest edit, and null if no batch has made one.
	VisibleBy *time.Time `json:"visible_by"`
}

func (p ProductCache) show(c echo.Context) error {
	ctx := c.Request().Context()
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	sightings, redisErr := p.Cache.Look(ctx, []int64{id})
	product, err := p.Products.Get(ctx, id)
	if err != nil {
		return err
	}
	if redisErr != nil {
		return errors.Join(redisErr, problem.Unavailable("redis_unavailable", "Redis does not answer, so what it holds is not known."))
	}
	edits, err := p.Publisher.Edits(ctx, id, 1)
	if err != nil {
		return err
	}
	body := productCacheBody{Key: p.Cache.Key(id), DBVersion: product.Version}
	if s := sightings[0]; s.Cached {
		body.Cached, body.TTLMillis, body.CachedVersion = true, new(s.TTL.Milliseconds()), &s.Version
	}
	if len(edits) == 1 && edits[0].Batch.ID != 0 {
		body.VisibleBy = &edits[0].VisibleBy
	}
	return c.JSON(http.StatusOK, body)
}
