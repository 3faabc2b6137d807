// Package api serves products to customers, from the cache.
package api

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/web"
)

// Config is what the customers' routes need.
type Config struct {
	Cache *detail.Cache
	// Now is the clock by which sales start and end.
	Now func() time.Time
	// Origins are the sites whose pages may call these routes.
	Origins []Origin
	// Edge says how long a shared cache may keep an answer. Without it none may.
	Edge func() settings.Edge
}

// Mount adds the customers' routes to mux.
func Mount(mux *web.Mux, config Config) {
	if len(config.Origins) > 0 {
		mux.Use(allowOrigins(config.Origins))
	}
	h := handlers{cache: config.Cache, now: config.Now, edge: config.Edge}
	getOrHead := []string{http.MethodGet, http.MethodHead}
	mux.Match(getOrHead, "/api/v1/products/:id", h.product)
	mux.Match(getOrHead, "/api/v1/products", h.products)
}

type handlers struct {
	cache *detail.Cache
	now   func() time.Time
	edge  func() settings.Edge
}

// statusClientClosed keeps customers who hang up out of the count of server
// errors. The number is nginx's.
const statusClientClosed = 499

// failed answers for a read that the cache could not make.
func failed(c echo.Context, err error) error {
	switch {
	case c.Request().Context().Err() != nil:
		return c.NoContent(statusClientClosed)
	case errors.Is(err, detail.ErrUnservable):
		return err // trying again will not help
	}
	unavailable := problem.Unavailable("product_unavailable", "The product is not cached, and the database cannot answer just now. Try again shortly.")
	return fmt.Errorf("%w: %w", unavailable, err)
}
