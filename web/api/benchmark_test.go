package api_test

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/metrics"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/api"
)

// BenchmarkHit sends requests for a local copy down one connection, to the customers'
// listener and to bare echo. The client allocates nothing, so the counts are the server's.
func BenchmarkHit(b *testing.B) {
	var listing catalog.Listing
	listing.Currency, listing.Attributes, listing.Description = "CNY", "{}", strings.Repeat("x", 300)
	product, err := detail.Render(listing)
	testserver.Must(b, err)

	b.Run("echo", func(b *testing.B) {
		var body bytes.Buffer
		_, _ = product.At(time.Now()).WriteTo(&body) // a buffer takes everything
		mux := echo.New()
		mux.GET("/api/v1/products/:id", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, body.Bytes()) })
		server := httptest.NewServer(mux)
		defer server.Close()
		askAgainAndAgain(b, server.URL)
	})

	b.Run("shelflife", func(b *testing.B) {
		log, counts := slog.New(slog.DiscardHandler), metrics.New(nil)
		cache, err := cachesvc.New(detail.Source{
			Load: func(context.Context, []int64) (map[int64]detail.Row, error) {
				return map[int64]detail.Row{1: {Value: product}}, nil
			},
		}, cachesvc.Options{
			Redis: testserver.StartRedis(b).Client, Prefix: "item:", Observer: counts,
			Lifetimes: func() cachesvc.Lifetimes { return cachesvc.Lifetimes{TTL: time.Hour, LocalLag: time.Hour} },
		})
		testserver.Must(b, err)
		defer cache.Close()
		mux := web.NewMux(web.MuxConfig{Log: log, Observe: counts.CustomerRequest})
		api.Mount(mux, api.Config{Cache: cache, Now: time.Now})
		server, err := web.Listen(web.ServerConfig{Addr: "127.0.0.1:0", Timeout: 15 * time.Second, MaxConns: 1, Log: log})
		testserver.Must(b, err)
		defer server.Shutdown(context.Background())
		go server.Serve(mux) //nolint:errcheck // the client would notice
		askAgainAndAgain(b, server.URL())
	})
}

func askAgainAndAgain(b *testing.B, url string) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	testserver.Must(b, err)
	defer conn.Close()
	request, answer := []byte("GET /api/v1/products/1 HTTP/1.1\r\nHost: shop\r\n\r\n"), make([]byte, 4096)
	b.ReportAllocs()
	for b.Loop() {
		_, _ = conn.Write(request) // the read would fail too
		// On loopback, an answer that was written at once is read at once.
		if n, err := conn.Read(answer); err != nil || !bytes.HasPrefix(answer, []byte("HTTP/1.1 200")) {
			b.Fatalf("got %q, %v", answer[:n], err)
		}
	}
}
