// Package sampletraffic plays the demo's customers, so that there is something
// cached to wait for, to watch and to delete.
package sampletraffic

import (
	"context"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
)

// Products is how many are kept cached, from id 1 up: the console's first pages.
const Products = 150

// A pass over all products takes 1.7 s, which is less than the part of the
// demo's shortest TTL in which a read refreshes an entry. Jitter does the rest:
// each refresh moves the expiries further apart.
const (
	tick           = 100 * time.Millisecond
	inOrderPerTick = 9
	// A few more requests go to favourites, so that some keys are hot.
	favouritesPerTick = 3
)

// Run sends requests straight to the customers' handler until ctx ends.
func Run(ctx context.Context, customers http.Handler) {
	favourites := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.3, 2, Products-1) //nolint:gosec // only traffic
	var next uint64
	loop.Loop{Name: "sample_traffic", Every: tick, Timeout: 5 * time.Second}.Run(ctx, func(ctx context.Context) error {
		for range inOrderPerTick {
			get(ctx, customers, 1+next%Products)
			next++
		}
		for range favouritesPerTick {
			get(ctx, customers, 1+favourites.Uint64())
		}
		return nil
	})
}

func get(ctx context.Context, customers http.Handler, id uint64) {
	path := "/api/v1/products/" + strconv.FormatUint(id, 10)
	if request, err := http.NewRequestWithContext(ctx, http.MethodGet, path, http.NoBody); err == nil {
		customers.ServeHTTP(discard{}, request)
	}
}

// discard is a ResponseWriter that drops the answer.
type discard http.Header

func (d discard) Header() http.Header          { return http.Header(d) }
func (discard) Write(body []byte) (int, error) { return len(body), nil }
func (discard) WriteHeader(int)                {}
