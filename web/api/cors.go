package api

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
)

// Origin is a site as browsers name it, or * for every site.
type Origin string

// UnmarshalText refuses what no browser would send, since it would never match.
func (o *Origin) UnmarshalText(text []byte) error {
	origin := strings.ToLower(strings.TrimSuffix(strings.TrimSpace(string(text)), "/"))
	u, err := url.Parse(origin)
	if origin != "*" && (err != nil || u.Host == "" || strings.Contains(origin, "*") || origin != u.Scheme+"://"+u.Host) {
		return fmt.Errorf("%q is neither * nor an origin such as https://shop.example.com", text)
	}
	if (u.Scheme == "https" && u.Port() == "443") || (u.Scheme == "http" && u.Port() == "80") {
		origin = strings.TrimSuffix(origin, ":"+u.Port())
	}
	*o = Origin(origin)
	return nil
}

func allowOrigins(origins []Origin) echo.MiddlewareFunc {
	return middleware.CORSWithConfig(middleware.CORSConfig{
		AllowOriginFunc: func(origin string) (bool, error) {
			return slices.Contains(origins, "*") || slices.Contains(origins, Origin(origin)), nil
		},
		AllowMethods:  []string{http.MethodGet, http.MethodHead},
		AllowHeaders:  []string{"If-None-Match"},
		ExposeHeaders: []string{"ETag", "Cache-Status", "Retry-After"},
		MaxAge:        3600,
	})
}
