package incidents

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/monitor/incident"
	view "github.com/shelflife/shelflife/views/incidents"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

const (
	// chartMargin is how much the chart shows on either side of an incident.
	chartMargin = 5 * time.Minute
	// listedMessages is how many deliveries an incident's page shows.
	listedMessages = 20
)

func (p Pages) showDetail(c echo.Context) error {
	ctx := c.Request().Context()
	found, err := p.incident(c)
	if err != nil {
		return err
	}
	detail := view.Detail{Incident: found, CanTrace: p.Tracer != nil, Tracing: found.Trace.EndsAt.After(now(c))}
	if detail.Hits, err = p.hits(ctx, found.Keys); err != nil {
		return err
	}
	if detail.Deliveries, err = p.Store.Deliveries(ctx, incident.DeliveryFilter{IncidentID: found.ID, Limit: listedMessages}); err != nil {
		return err
	}
	silences, err := p.Store.Silences(ctx)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(silences, func(s incident.Silence) bool { return s.Kind == found.Kind }); i >= 0 {
		detail.Silence = &silences[i]
	}
	reads, err := p.reads(c, found)
	if err != nil {
		return err
	}
	if console.IsFragment(c) && c.QueryParam("v") == detail.Version() {
		return c.NoContent(http.StatusNoContent)
	}
	// The banner comes from memory, which may be behind what was just read. It
	// must not name a suspect above a page that names the caller.
	p.Desk.Refresh(ctx)
	if console.IsFragment(c) {
		return console.Render(c, templ.Join(detail.Live(reads), p.banner().Update()))
	}
	return console.Render(c, detail.Page(reads))
}

func (p Pages) showReads(c echo.Context) error {
	found, err := p.incident(c)
	if err != nil {
		return err
	}
	reads, err := p.reads(c, found)
	if err != nil {
		return err
	}
	return console.Render(c, reads.Live())
}

// incident returns the one that the route names.
func (p Pages) incident(c echo.Context) (incident.Incident, error) {
	id, err := web.ID(c)
	if err != nil {
		return incident.Incident{}, err
	}
	return p.Store.Get(c.Request().Context(), id)
}

func (p Pages) reads(c echo.Context, found incident.Incident) (view.Reads, error) {
	end := found.LastAt.Add(chartMargin)
	points, err := p.Samples.Between(c.Request().Context(), found.FirstAt.Add(-chartMargin), end)
	for len(points) > 0 && points[0].Instances == 0 { // from before any instance ran
		points = points[1:]
	}
	return view.Reads{Incident: found, Points: points, Final: found.State() == incident.Resolved && now(c).After(end)}, err
}

func (p Pages) hits(ctx context.Context, keys []string) ([]view.Hit, error) {
	ids := make([]int64, len(keys))
	for i, key := range keys {
		if id, ok := p.ProductID(key); ok {
			ids[i] = id
		}
	}
	products, err := p.Products.ByIDs(ctx, ids)
	hits := make([]view.Hit, len(keys))
	for i, key := range keys {
		product := products[ids[i]]
		hits[i] = view.Hit{Key: key, ProductID: product.ID, SKU: product.SKU, Name: product.Name}
	}
	slices.SortStableFunc(hits, func(a, b view.Hit) int { return cmp.Compare(a.ProductID, b.ProductID) })
	return hits, err
}
