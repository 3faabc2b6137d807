package main

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/cmd/lab/peer"
	"github.com/shelflife/shelflife/cmd/lab/rig"
	"github.com/shelflife/shelflife/cmd/lab/strategy"
)

// hostCommand serves one strategy or peer on Shelflife's routes, in a process
// of its own. It does the least that it can: no metrics, no time limits, and no
// header but the content type on a hit.
type hostCommand struct {
	Strategy string `xor:"what" required:""`
	Peer     string `xor:"what" required:""`
	Addr     string `required:""`
	DB       string `name:"db" required:""`
	Redis    string `required:""`
	TTL      time.Duration
	Jitter   time.Duration
	Products int
	Leader   bool
}

func (h *hostCommand) Run(ctx context.Context) error {
	shop, err := strategy.OpenShop(ctx, h.DB)
	if err != nil {
		return err
	}
	defer shop.Close()

	mux := echo.New()
	mux.GET("/readyz", func(c echo.Context) error { return c.NoContent(http.StatusOK) })
	if h.Peer != "" {
		get, err := peer.New(ctx, h.Peer, peer.Config{Shop: shop, RedisAddr: h.Redis, TTL: h.TTL, Products: h.Products})
		if err != nil {
			return err
		}
		mux.GET(productRoute, product(func(ctx context.Context, id int64) ([]byte, bool, error) {
			body, err := get(ctx, id)
			return body, false, err
		}))
	} else {
		s, err := strategy.New(ctx, h.Strategy, strategy.Config{Shop: shop, RedisAddr: h.Redis, TTL: h.TTL, Jitter: h.Jitter, Leader: h.Leader})
		if err != nil {
			return err
		}
		mux.GET(productRoute, product(s.Get))
		mux.POST("/admin/v1/batches", edit(s))
	}

	server := &http.Server{Addr: h.Addr, Handler: mux}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

const productRoute = "/api/v1/products/:id"

func product(get func(context.Context, int64) (body []byte, missed bool, err error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := strconv.ParseInt(c.Param("id"), 10, 64)
		if err != nil {
			return echo.ErrBadRequest
		}
		body, missed, err := get(c.Request().Context(), id)
		if missed {
			c.Response().Header().Set("Cache-Status", "lab; fwd=miss")
		}
		switch {
		case errors.Is(err, strategy.ErrNotFound):
			return echo.ErrNotFound
		case err != nil:
			return c.String(http.StatusServiceUnavailable, err.Error())
		}
		return c.JSONBlob(http.StatusOK, body)
	}
}

func edit(s strategy.Strategy) echo.HandlerFunc {
	return func(c echo.Context) error {
		var batch rig.Batch
		if err := c.Bind(&batch); err != nil {
			return err
		}
		prices := strategy.Prices{}
		for _, item := range batch.Items {
			price, refusal := rig.Currency.Parse(item.Price)
			if refusal != nil {
				return c.String(http.StatusBadRequest, refusal.Error())
			}
			prices[item.ID] = price
		}
		if err := s.Edit(c.Request().Context(), prices); err != nil {
			return c.String(http.StatusServiceUnavailable, err.Error())
		}
		return c.NoContent(http.StatusCreated)
	}
}
