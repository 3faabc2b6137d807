package batch_test

import (
	"flag"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var (
	scaleProducts = flag.Int("products", 1_000_000, "how many products BenchmarkScale works among")
	scaleURL      = flag.String("db", "", "a throwaway database that BenchmarkScale seeds once and reuses, instead of starting MariaDB")
)

// BenchmarkScale times an operator's work in a large catalogue on MariaDB, with
// every commit flushed to disk.
func BenchmarkScale(b *testing.B) {
	url := *scaleURL
	if url == "" {
		url = testserver.StartDurableMariaDB(b).NewDatabase(b)
	}
	s := newShop(b, testserver.OpenDatabase(b, database.Config{URL: url}))
	if _, err := s.products.Get(b.Context(), int64(*scaleProducts)); err != nil {
		testserver.Must(b, s.products.Seed(b.Context(), *scaleProducts, nil))
	}
	b.Run("list", func(b *testing.B) { benchmarkLists(b, s.products) })
	for _, size := range []int{10_000, 100_000} {
		b.Run("batch/"+strconv.Itoa(size), func(b *testing.B) { benchmarkBatch(b, s, size) })
	}
	b.Run("page", func(b *testing.B) { benchmarkBatchPages(b, s) })
}

func benchmarkLists(b *testing.B, products *catalog.Store) {
	search := func(text string, anywhere bool) catalog.Filter {
		return catalog.Filter{Search: text, Anywhere: anywhere}
	}
	for _, tt := range []struct {
		name  string
		query catalog.Query
	}{
		{"first page", catalog.Query{}},
		{"page 1000 by name", catalog.Query{Sort: catalog.SortName, Offset: 50_000}},
		{"dearest", catalog.Query{Sort: catalog.SortPrice, Descending: true}},
		{"tag by price", catalog.Query{Filter: catalog.Filter{CampaignTag: "winter"}, Sort: catalog.SortPrice}},
		{"flash and tag by name", catalog.Query{Filter: catalog.Filter{CampaignTag: "clearance", FlashSale: new(true)}, Sort: catalog.SortName}},
		{"withdrawn by name", catalog.Query{Filter: catalog.Filter{Status: catalog.Withdrawn}, Sort: catalog.SortName}},
		{"on sale by SKU", catalog.Query{Filter: catalog.Filter{Status: catalog.OnSale}, Sort: catalog.SortSKU}},
		{"SKU", catalog.Query{Filter: search(catalog.Sample(int64(*scaleProducts)).SKU, false)}},
		{"start of SKU", catalog.Query{Filter: search("mug-", false)}},
		{"start of name", catalog.Query{Filter: search("walnut wall", false)}},
		{"start of name by price", catalog.Query{Filter: search("walnut wall", false), Sort: catalog.SortPrice}},
		{"one letter", catalog.Query{Filter: search("c", false)}},
		{"one letter by name", catalog.Query{Filter: search("t", false), Sort: catalog.SortName}},
		{"contains", catalog.Query{Filter: search("celadon", true)}},
		{"contains one by name", catalog.Query{Filter: search("-"+strconv.Itoa(*scaleProducts), true), Sort: catalog.SortName}},
		{"contains nothing", catalog.Query{Filter: search("no such thing", true)}},
	} {
		b.Run(tt.name, func(b *testing.B) {
			tt.query.Limit = 50
			for b.Loop() {
				_, err := products.List(b.Context(), tt.query)
				testserver.Must(b, err)
			}
		})
	}
}

// benchmarkBatch reprices products spread over the whole catalogue, by SKU, while
// a reader keeps loading them as a cache fill would.
func benchmarkBatch(b *testing.B, s *shop, size int) {
	stride := int64(*scaleProducts / size)
	var staging, applying time.Duration
	var slowestRead atomic.Int64
	debug.FreeOSMemory()
	stop := sampleEvery(20*time.Millisecond, func() {
		began := time.Now()
		if _, err := s.products.Get(b.Context(), stride); err != nil {
			b.Error(err)
		}
		slowestRead.Store(max(slowestRead.Load(), int64(time.Since(began))))
	})
	skus := make([]string, size)
	for i := range skus {
		skus[i] = catalog.Sample(int64(i+1) * stride).SKU
	}
	for b.Loop() {
		began := time.Now()
		draft, err := s.Stage(b.Context(), ada, func(yield func(batch.Item, error) bool) {
			for i, sku := range skus {
				if !yield(price(sku, cny.Format(catalog.Amount((began.UnixMilli()+int64(i))%100_000))), nil) {
					return
				}
			}
		})
		testserver.Must(b, err)
		staged := time.Now()
		done, err := s.Apply(b.Context(), draft.ID, confirmed)
		if err != nil || done.Changed < size*99/100 {
			b.Fatalf("changed %d of %d: %v", done.Changed, size, err)
		}
		staging, applying = staging+staged.Sub(began), applying+time.Since(staged)
	}
	stop()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(staging.Seconds()/float64(b.N), "stage-s")
	b.ReportMetric(applying.Seconds()/float64(b.N), "apply-s")
	b.ReportMetric(float64(slowestRead.Load())/1e6, "slowest-read-ms")
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB") // Sys never falls
}

func sampleEvery(interval time.Duration, sample func()) (stop func()) {
	stopped, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case <-stopped:
				return
			case <-time.After(interval):
				sample()
			}
		}
	}()
	return func() {
		close(stopped)
		<-done
	}
}

func benchmarkBatchPages(b *testing.B, s *shop) {
	var largest batch.Batch
	testserver.Must(b, s.db.Order("changed DESC").Take(&largest).Error)
	for _, tt := range []struct {
		name   string
		filter batch.RowFilter
		offset int
	}{
		{"first", batch.RowFilter{}, 0},
		{"last", batch.RowFilter{Outcomes: batch.Effective()}, largest.Total() - 50},
		{"problems", batch.RowFilter{Outcomes: batch.Faulty()}, 0},
	} {
		b.Run(tt.name, func(b *testing.B) {
			for b.Loop() {
				_, err := s.Rows(b.Context(), largest.ID, tt.filter, tt.offset, 50)
				testserver.Must(b, err)
			}
		})
	}
	b.Run("preview", func(b *testing.B) {
		ids := make([]int64, largest.Rows())
		for i := range ids {
			ids[i] = int64(i + 1)
		}
		draft, err := s.StageRule(b.Context(), ada, batch.Selection{IDs: ids}, batch.Rule{Price: batch.PriceRule{Op: batch.RaiseAmount, Value: "1"}})
		testserver.Must(b, err)
		for b.Loop() {
			_, err := s.Recheck(b.Context(), draft.ID)
			testserver.Must(b, err)
		}
	})
}
