// Package incidents has the alert banner, and the pages on which staff see
// incidents and respond to them.
package incidents

import (
	"context"
	"net/http"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/samples"
	view "github.com/shelflife/shelflife/views/incidents"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
)

// Pages is what the pages need.
type Pages struct {
	Store    *incident.Store
	Desk     *incident.Desk
	Products *catalog.Store
	Samples  *samples.Store
	// ProductID finds the product that a cache key is for.
	ProductID func(key string) (id int64, ok bool)
	// WatchingOff leaves a standing notice.
	WatchingOff bool
	// Embedded is set when Redis is the embedded one.
	Embedded bool
	// Tracer is nil where Redis cannot be traced.
	Tracer *incident.Tracer
	// PlayRogue deletes a few entries and counts them. It is nil outside the demo.
	PlayRogue func(ctx context.Context) (int, error)
}

// Mount adds the pages to router, and the banner to all of its pages.
func (p Pages) Mount(router *console.Router) {
	router.Alerts = func(context.Context) templ.Component { return p.banner().Slot() }
	router.Get(access.Viewer, "/alerts", p.pollBanner)

	router.Get(access.Viewer, "/incidents", p.showList)
	router.Get(access.Viewer, "/incidents/:id", p.showDetail)
	router.Get(access.Viewer, "/incidents/:id/reads", p.showReads)
	router.Post(access.Editor, "/incidents/:id/acknowledge", p.acknowledge)
	router.Post(access.Editor, "/incidents/:id/resolve", p.resolve)
	router.Post(access.Editor, "/incidents/silence", p.silence)
	if p.Tracer != nil {
		router.Get(access.Admin, "/incidents/:id/trace", p.showTrace)
		router.Post(access.Admin, "/incidents/:id/trace", p.startTrace)
	}
	if p.PlayRogue != nil {
		router.Post(access.Editor, "/incidents/rogue", p.playRogue)
	}
}

// banner reads memory, so it shows an event before the database has it.
func (p Pages) banner() view.Banner { return view.NewBanner(p.Desk.Active(), p.WatchingOff) }

func (p Pages) pollBanner(c echo.Context) error {
	banner := p.banner()
	return renderIfChanged(c, banner.Version(), banner.Live())
}

// renderIfChanged answers the poll of a live part, which names the version it has.
func renderIfChanged(c echo.Context, version string, part templ.Component) error {
	if c.QueryParam("v") == version {
		return c.NoContent(http.StatusNoContent)
	}
	return console.Render(c, part)
}

func now(c echo.Context) time.Time { return ui.ViewerOf(c.Request().Context()).Now }

func typedDuration(c echo.Context) (time.Duration, error) {
	length, err := time.ParseDuration(c.FormValue("duration"))
	if err != nil {
		return 0, problem.Invalid("bad_duration", "Choose a length of time from the list.").On("duration")
	}
	return length, nil
}
