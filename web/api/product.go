package api

import (
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/web"
)

// product serves GET /api/v1/products/{id}.
func (h handlers) product(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	fresh := h.startFreshness()
	answer, err := h.cache.Get(c.Request().Context(), id)
	if err != nil {
		return failed(c, err)
	}
	setCacheStatus(c, answer.Tier, answer.Expires)
	now := h.now()
	fresh.limitBy(answer, now)
	if answer.Stale {
		markStale(c, &fresh)
	}
	if !answer.Found {
		allowCachingProblem(c, fresh.seconds())
		return problem.NotFound("product_not_found", "No product with the id %s is on sale.", strconv.FormatInt(id, 10))
	}
	page := answer.Value.At(now)
	if wanted := writeHeader(c, page.ETag, page.Len(), &fresh); wanted {
		_, _ = page.WriteTo(c.Response()) // the customer may have gone
	}
	return nil
}
