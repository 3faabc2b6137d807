package admin

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/sale"
)

type saleJSON struct {
	ID       int64      `json:"id"`
	Name     string     `json:"name"`
	Actor    string     `json:"actor"`
	Phase    sale.Phase `json:"phase"`
	Products int        `json:"products"`
	StartsAt instant    `json:"starts_at"`
	EndsAt   *instant   `json:"ends_at"`
	EndedAt  *instant   `json:"ended_at,omitempty"`
	EndedBy  int64      `json:"ended_by,omitempty"`
}

// MountSaleList adds the list of timed sales. now is the database's clock.
func (r *Router) MountSaleList(sales *sale.Store, now func() time.Time) {
	r.list("/sales", func(ctx context.Context, c echo.Context, page paging) error {
		open, err := onlyOpen(c)
		if err != nil {
			return err
		}
		found, err := sales.List(ctx, sale.Query{OnlyOpen: open, Before: page.after, Limit: page.limit + 1})
		if err != nil {
			return err
		}
		answer, found := pageOf[saleJSON](page, found, func(s sale.Sale) int64 { return s.ID })
		for _, s := range found {
			answer.Items = append(answer.Items, saleJSON{
				ID: s.ID, Name: s.Name, Actor: s.Actor, Phase: s.PhaseAt(now()), Products: s.Products,
				StartsAt: instant(s.StartsAt), EndsAt: (*instant)(s.EndsAt), EndedAt: (*instant)(s.EndedAt), EndedBy: s.EndedBy,
			})
		}
		return c.JSON(http.StatusOK, answer)
	}, "only")
}
