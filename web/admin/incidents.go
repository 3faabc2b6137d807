package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/web"
)

type incidentList struct {
	Items []incident.Summary `json:"items"`
	// NextBefore, passed as before, gets the next page. Only a full page has it.
	NextBefore int64 `json:"next_before,omitempty"`
}

// MountIncidents adds the routes that read incidents.
func (r *Router) MountIncidents(store *incident.Store) {
	r.get("/incidents", func(c echo.Context) error {
		filter, err := incidentFilter(c)
		if err != nil {
			return err
		}
		incidents, err := store.List(c.Request().Context(), filter)
		if err != nil {
			return err
		}
		list := incidentList{Items: make([]incident.Summary, len(incidents))}
		for i, found := range incidents {
			list.Items[i] = found.Summary()
		}
		if len(incidents) == filter.Limit {
			list.NextBefore = incidents[len(incidents)-1].ID
		}
		return c.JSON(http.StatusOK, list)
	})
	r.get("/incidents/:id", func(c echo.Context) error {
		id, err := web.ID(c)
		if err != nil {
			return err
		}
		found, err := store.Get(c.Request().Context(), id)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, found.Summary())
	})
}

func incidentFilter(c echo.Context) (incident.Filter, error) {
	filter := incident.Filter{Kind: incident.Kind(c.QueryParam("kind")), State: incident.State(c.QueryParam("state"))}
	var err error
	if text := c.QueryParam("before"); text != "" {
		if filter.Before, err = web.ParseID(text); err != nil {
			return filter, problem.All(err)[0].On("before")
		}
	}
	filter.Limit, err = limitOf(c, incident.MaxListed, incident.MaxListed)
	return filter, err
}
