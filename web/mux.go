// Package web holds what Shelflife's HTTP listeners share: the router's
// set-up, health routes, errors as problem documents, and the server itself.
package web

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/problem"
)

// Mux routes the requests of one listener.
type Mux = echo.Echo

// MuxConfig is what every listener needs.
type MuxConfig struct {
	Log *slog.Logger
	// Ready returns nil while this instance should be sent traffic.
	Ready func(ctx context.Context) error
	// Observe is told of every answer. The route is a template, never a path.
	Observe func(route string, status int, took time.Duration)
	// TrustedProxies may state the client's address in X-Forwarded-For.
	TrustedProxies []*net.IPNet
}

// NewMux returns a router that has only /healthz and /readyz.
func NewMux(config MuxConfig) *Mux {
	mux := echo.New()
	mux.IPExtractor = clientAddress(config.TrustedProxies)
	mux.HTTPErrorHandler = WriteProblem
	mux.Use(finish(config))

	getOrHead := []string{http.MethodGet, http.MethodHead}
	mux.Match(getOrHead, "/healthz", func(c echo.Context) error {
		return c.String(http.StatusOK, "ok\n")
	})
	mux.Match(getOrHead, "/readyz", func(c echo.Context) error {
		if err := config.Ready(c.Request().Context()); err != nil {
			return problem.Unavailable("not_ready", "This instance is not ready: %s.", err.Error())
		}
		return c.String(http.StatusOK, "ready\n")
	})
	return mux
}

// MountMetrics serves handler at /metrics.
func MountMetrics(mux *Mux, handler http.Handler) {
	mux.GET("/metrics", echo.WrapHandler(handler))
}

// clientAddress believes only the proxies named. echo's default believes any
// header, and its proxy mode any private address.
func clientAddress(proxies []*net.IPNet) echo.IPExtractor {
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range proxies {
		trust = append(trust, echo.TrustIPRange(proxy))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}

// finish answers errors and panics, logs those that are our fault, and reports
// the outcome. It is one layer rather than three because every hit passes it.
func finish(config MuxConfig) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			began := time.Now()
			if err := withoutPanic(next, c); err != nil {
				if Status(err) == http.StatusInternalServerError && c.Request().Context().Err() == nil {
					config.Log.Error("request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
				}
				if c.Response().Committed {
					// Half a download must not look like a whole one.
					panic(http.ErrAbortHandler)
				}
				c.Error(err)
			}
			config.Observe(c.Path(), c.Response().Status, time.Since(began))
			return nil
		}
	}
}

func withoutPanic(handler echo.HandlerFunc, c echo.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return handler(c)
}
