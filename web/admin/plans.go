package admin

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/web"
)

type planJSON struct {
	ID          int64           `json:"id"`
	Name        string          `json:"name"`
	Actor       string          `json:"actor"`
	Phase       batch.PlanPhase `json:"phase"`
	EffectiveAt instant         `json:"effective_at"`
	Products    int             `json:"products"`
	Edited      int             `json:"edited"`
	StoredBy    int64           `json:"stored_by,omitempty"`
}

func planOf(p batch.Plan, now time.Time) planJSON {
	return planJSON{
		ID: p.ID, Name: p.Name, Actor: p.Actor, Phase: p.PhaseAt(now), EffectiveAt: instant(p.EffectiveAt),
		Products: p.Products, Edited: p.Edited, StoredBy: p.StoredBy,
	}
}

type planRoutes struct {
	batches *batch.Store
	now     func() time.Time
}

// MountPlans adds the routes that read and cancel planned changes. now is the database's clock.
func (r *Router) MountPlans(b Batches, now func() time.Time) {
	routes := planRoutes{b.Store, now}
	r.list("/plans", routes.list, "only")
	r.get("/plans/:id", routes.show)
	r.post("/plans/:id/cancel", web.DefaultBodyLimit, b.followUp(func(ctx context.Context, spec batch.Spec, id int64) (batch.Batch, error) {
		return b.Store.StageCancel(ctx, spec, id)
	}))
}

func (r planRoutes) list(ctx context.Context, c echo.Context, page paging) error {
	open, err := onlyOpen(c)
	if err != nil {
		return err
	}
	found, err := r.batches.PlansBefore(ctx, page.after, open, page.limit+1)
	if err != nil {
		return err
	}
	answer, found := pageOf[planJSON](page, found, func(p batch.Plan) int64 { return p.ID })
	for _, plan := range found {
		answer.Items = append(answer.Items, planOf(plan, r.now()))
	}
	return c.JSON(http.StatusOK, answer)
}

func (r planRoutes) show(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	plan, err := r.batches.Plan(c.Request().Context(), id)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, planOf(plan, r.now()))
}
