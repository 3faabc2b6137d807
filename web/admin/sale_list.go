package admin

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/problem"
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
		only := c.QueryParam("only")
		if only != "" && only != "open" {
			return problem.Malformed("unknown_choice", "This must be open, or be left out.").On("only")
		}
		found, err := sales.List(ctx, sale.Query{OnlyOpen: only == "open", Before: page.after, Limit: page.limit + 1})
		if err != nil {
			return err
		}
		answer := pageJSON[saleJSON]{Items: []saleJSON{}}
		if len(found) > page.limit {
			found, answer.Next = found[:page.limit], found[page.limit-1].ID
		}
		for _, s := range found {
			answer.Items = append(answer.Items, saleJSON{
				ID: s.ID, Name: s.Name, Actor: s.Actor, Phase: s.PhaseAt(now()), Products: s.Products,
				StartsAt: instant(s.StartsAt), EndsAt: (*instant)(s.EndsAt), EndedAt: (*instant)(s.EndedAt), EndedBy: s.EndedBy,
			})
		}
		return c.JSON(http.StatusOK, answer)
	}, "only")
}
