// Package admin is the JSON API for machines, under /admin/v1.
package admin

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/web"
)

// Prefix starts the path of every route.
const Prefix = "/admin/v1"

// Router adds routes, each behind a token of at least the role that it names.
type Router struct {
	mux    *web.Mux
	tokens *access.Store
	routes []web.Route
	waits  *waits
}

// NewRouter returns a Router that adds its routes to mux.
func NewRouter(mux *web.Mux, tokens *access.Store) *Router {
	return &Router{mux: mux, tokens: tokens, waits: newWaits()}
}

// Routes lists the routes added so far.
func (r *Router) Routes() []web.Route { return r.routes }

// get adds a route that any token may read.
func (r *Router) get(path string, handler echo.HandlerFunc) {
	r.add(web.Route{Method: http.MethodGet, Path: Prefix + path, Role: access.Viewer}, web.DefaultBodyLimit, handler)
}

// post adds a route for editors and admins.
func (r *Router) post(path string, bodyLimit int64, handler echo.HandlerFunc) {
	r.add(web.Route{Method: http.MethodPost, Path: Prefix + path, Role: access.Editor}, bodyLimit, handler)
}

func (r *Router) add(route web.Route, bodyLimit int64, handler echo.HandlerFunc) {
	r.routes = append(r.routes, route)
	r.mux.Add(route.Method, route.Path, func(c echo.Context) error {
		c.Response().Header().Set("Cache-Control", "no-store")
		c.Response().Header().Set("X-Content-Type-Options", "nosniff")
		token, err := r.tokens.Authenticate(c.Request().Context(), bearer(c.Request()))
		if err != nil {
			c.Response().Header().Set("WWW-Authenticate", "Bearer")
			return err
		}
		if err := token.Role.Require(route.Role); err != nil {
			return err
		}
		if err := web.LimitBody(c, bodyLimit); err != nil {
			return err
		}
		if err := setCaller(c, token); err != nil {
			return err
		}
		web.HidePrivateFields(c, token.Role)
		return handler(c)
	})
}

func bearer(request *http.Request) string {
	scheme, secret, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(secret)
}
