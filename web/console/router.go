// Package console is the frame that the staff's pages hang in: who is signed
// in, what they may do, and how pages and errors reach the browser. Each area
// of pages is a package below it.
package console

import (
	"context"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/views/static"
	"github.com/shelflife/shelflife/web"
)

// Config is what every page depends on.
type Config struct {
	Access       *access.Store
	Translations *i18n.Catalog
	// Now reads the database's clock, and Zone returns the shop's time zone.
	Now  func() time.Time
	Zone func() *time.Location
	// Mode returns the label of a demo or embedded installation.
	Mode func() i18n.Phrase
	// Linked, if set, returns what the shop's own table owns, or nil if there is no link.
	Linked func() *batch.Linked
	// DeclaredFields, if set, returns the shop's own fields, whose labels any page may show.
	DeclaredFields func(context.Context) (catalog.DeclaredFields, error)
	// URL is where users reach the console. If it is https, so are the cookies.
	URL string
	// LiveParts is how many parts of open pages are refreshed at once. The rest
	// wait, so that pages alone can never take every database connection.
	LiveParts int
}

// Router adds pages to a listener.
type Router struct {
	// Alerts returns the banner for the top of a page. Set it before serving.
	Alerts func(ctx context.Context) templ.Component

	config  Config
	mux     *web.Mux
	origins *http.CrossOriginProtection
	live    *semaphore.Weighted
	routes  []web.Route
	// pages holds the paths that have a GET of their own.
	pages map[string]bool
}

// NewRouter serves the console's assets on mux, and answers its errors as
// pages, except under jsonPrefix.
func NewRouter(mux *web.Mux, jsonPrefix string, config Config) *Router {
	r := &Router{
		config: config, mux: mux, origins: trustedOrigins(config.URL),
		live: semaphore.NewWeighted(int64(config.LiveParts)), pages: map[string]bool{},
	}
	mux.HTTPErrorHandler = func(err error, c echo.Context) {
		if strings.HasPrefix(c.Request().URL.Path, jsonPrefix) || c.Path() == "/readyz" {
			web.WriteProblem(err, c)
		} else {
			r.showFailure(err, c)
		}
	}
	mux.GET("/static/:version/*", serveAsset)
	return r
}

// Routes lists the routes so far that need a role.
func (r *Router) Routes() []web.Route { return r.routes }

// Get adds a page for those who have at least role.
func (r *Router) Get(role access.Role, path string, handler echo.HandlerFunc) {
	r.guard(web.Route{Method: http.MethodGet, Path: path, Role: role}, 0, handler)
}

// Post adds an action that takes a form. The form has been read when handler runs.
func (r *Router) Post(role access.Role, path string, handler echo.HandlerFunc) {
	r.Upload(role, path, web.DefaultBodyLimit, readingForm(r.once(handler)))
}

// Upload adds an action that reads its own body, of at most bodyLimit bytes.
func (r *Router) Upload(role access.Role, path string, bodyLimit int64, handler echo.HandlerFunc) {
	r.guard(web.Route{Method: http.MethodPost, Path: path, Role: role}, bodyLimit, handler)
}

// Public adds a page or an action that needs no sign-in.
func (r *Router) Public(method, path string, handler echo.HandlerFunc) {
	r.add(method, path, web.DefaultBodyLimit, readingForm(handler))
}

func (r *Router) guard(route web.Route, bodyLimit int64, handler echo.HandlerFunc) {
	r.routes = append(r.routes, route)
	r.add(route.Method, route.Path, bodyLimit, func(c echo.Context) error {
		if route.Method == http.MethodGet && IsFragment(c) {
			if err := r.live.Acquire(c.Request().Context(), 1); err != nil {
				return err // the page has given up
			}
			defer r.live.Release(1)
		}
		if err := r.identify(c); err != nil {
			return err
		}
		if err := viewerOf(c).Role.Require(route.Role); err != nil {
			return err
		}
		web.HidePrivateFields(c, viewerOf(c).Role)
		return handler(c)
	})
}

func (r *Router) add(method, path string, bodyLimit int64, handler echo.HandlerFunc) {
	if method == http.MethodGet {
		r.pages[path] = true
	} else if !r.pages[path] {
		// An action that answers with a page leaves its address in the browser.
		// A page added later at this path replaces this route.
		r.mux.GET(path, func(c echo.Context) error { return Redirect(c, r.pageOf(c)) })
	}
	r.mux.Add(method, path, func(c echo.Context) error {
		r.prepare(c)
		if method == http.MethodPost {
			if err := web.LimitBody(c, bodyLimit); err != nil {
				return err
			}
			if err := r.checkOrigin(c.Request()); err != nil {
				return err
			}
		}
		return handler(c)
	})
}

// pageOf returns the page that an action belongs to: the nearest at or above its path.
func (r *Router) pageOf(c echo.Context) string {
	route, page := c.Path(), c.Request().URL.EscapedPath()
	for route != "/" && !r.pages[route] {
		route, page = path.Dir(route), path.Dir(page)
	}
	return LocalPath(page)
}

// serveAsset also answers for another release's version, since instances may
// differ during an upgrade, but then lets no browser keep the answer.
func serveAsset(c echo.Context) error {
	header := c.Response().Header()
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	if strings.HasPrefix(c.Request().URL.Path, static.Root()) {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	return echo.StaticFileHandler(c.Param("*"), static.Files)(c)
}
