package cachesvc_test

import (
	"context"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

type rawCodec struct{}

func (rawCodec) Encode(value []byte) ([]byte, error) { return value, nil }
func (rawCodec) Decode(data []byte) ([]byte, error)  { return data, nil }

// BenchmarkGet has 64 callers read values of 500 bytes, with a real Redis and a
// Load that costs nothing.
func BenchmarkGet(b *testing.B) {
	const callers, warmKeys = 64, 10_000
	value := []byte(strings.Repeat("x", 500))
	for _, test := range []struct {
		name       string
		localBytes int64
		cold       bool
	}{{"local", 32 << 20, false}, {"redis", 0, false}, {"fill", 0, true}} {
		b.Run(test.name, func(b *testing.B) {
			var loads, next atomic.Int64
			load := func(_ context.Context, ids []int64) (map[int64]cachesvc.Row[[]byte], error) {
				loads.Add(1)
				rows := make(map[int64]cachesvc.Row[[]byte], len(ids))
				for _, id := range ids {
					rows[id] = cachesvc.Row[[]byte]{Value: value}
				}
				return rows, nil
			}
			limits := cachesvc.DefaultLimits()
			limits.LocalBytes, limits.RedisTimeout = test.localBytes, 10*time.Second
			cache, err := cachesvc.New(cachesvc.Source[int64, []byte]{Load: load, Codec: rawCodec{}},
				cachesvc.Options{Redis: testserver.StartRedis(b).Client, Prefix: "item:", Limits: limits})
			testserver.Must(b, err)
			defer cache.Close()
			testserver.Must(b, cache.Refresh(b.Context(), upTo(warmKeys)))
			loads.Store(0)

			b.SetParallelism(max(callers/runtime.GOMAXPROCS(0), 1))
			b.ReportAllocs()
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for n := next.Add(1) << 32; pb.Next(); n++ {
					id := n
					if !test.cold {
						id = 1 + n%warmKeys
					}
					if _, err := cache.Get(b.Context(), id); err != nil {
						b.Error(err)
						return
					}
				}
			})
			b.ReportMetric(float64(loads.Load())/float64(b.N), "loads/op")
		})
	}
}
