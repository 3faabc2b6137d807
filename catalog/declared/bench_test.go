package declared_test

import (
	"context"
	"flag"
	"net/url"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var (
	benchProducts = flag.Int("products", 1_000_000, "how many products BenchmarkFields works among")
	benchURL      = flag.String("db", "", "a throwaway database that BenchmarkFields fills once and reuses, instead of starting MariaDB")
)

// BenchmarkFields times the shop's own fields in a large catalogue on MariaDB, with
// every commit flushed to disk.
func BenchmarkFields(b *testing.B) {
	address := *benchURL
	if address == "" {
		address = testserver.StartMariaDB(b, "--innodb-buffer-pool-size=2G", "--innodb-log-file-size=512M",
			"--innodb-flush-log-at-trx-commit=1", "--innodb-doublewrite=1").NewDatabase(b)
	}
	s := newShop(b, testserver.OpenDatabase(b, database.Config{URL: address}))
	if _, err := s.products.Get(b.Context(), int64(*benchProducts)); err != nil {
		testserver.Must(b, s.products.Seed(b.Context(), *benchProducts, nil))
	}
	s.run()
	for _, key := range []string{"colour", "series", "material"} {
		if s.field(key).ID == 0 {
			s.declare(key, catalog.TextType)
		}
	}
	for slices.ContainsFunc(s.fields(), func(field catalog.DeclaredField) bool { return !field.Ready }) {
		testserver.Must(b, loop.Sleep(b.Context(), time.Second))
	}
	b.Run("filter", func(b *testing.B) { benchmarkFilters(b, s) })
	b.Run("at rest", func(b *testing.B) { benchmarkReadsAndEdits(b, s) })
	b.Run("declaring", func(b *testing.B) {
		s.declare("size", catalog.TextType)
		benchmarkReadsAndEdits(b, s)
		field := s.field("size")
		if field.Ready {
			b.Error("the index was filled before the measurement ended")
		}
		b.ReportMetric(float64(field.FilledTo)/b.Elapsed().Seconds(), "indexed/s")
		testserver.Must(b, s.Remove(b.Context(), "ada", field.ID))
	})
}

// A twelfth of the samples have each colour, and an eighth each series.
func benchmarkFilters(b *testing.B, s *shop) {
	for _, tt := range []struct {
		name, query string
		sort        catalog.Sort
	}{
		{"common and rare", "attributes.colour=moss&attributes.material=oak", catalog.SortID},
		{"common and rare by price", "attributes.colour=moss&attributes.material=oak", catalog.SortPrice},
		{"both common", "attributes.colour=moss&attributes.series=Studio", catalog.SortID},
		{"both common by name", "attributes.colour=moss&attributes.series=Studio", catalog.SortName},
		{"common and middling by price", "attributes.series=Studio&attributes.material=glass", catalog.SortPrice},
		{"one common by price", "attributes.series=Studio", catalog.SortPrice},
		{"no match", "attributes.colour=moss&attributes.series=None", catalog.SortName},
		{"misfits", "misfit=colour", catalog.SortID},
	} {
		b.Run(tt.name, func(b *testing.B) {
			query, _ := url.ParseQuery(tt.query)
			for b.Loop() {
				subset, err := s.views.Subset(b.Context(), query)
				testserver.Must(b, err)
				page, err := s.products.List(b.Context(), catalog.Query{Filter: catalog.Filter{Subset: subset}, Sort: tt.sort, Limit: 50})
				testserver.Must(b, err)
				b.ReportMetric(float64(page.Total), "matches")
			}
		})
	}
	b.Run("menus", func(b *testing.B) {
		for b.Loop() {
			for _, field := range s.fields() {
				_, err := s.Texts(b.Context(), field)
				testserver.Must(b, err)
			}
		}
	})
}

// benchmarkReadsAndEdits reads a product as a cache fill does, and then edits it.
func benchmarkReadsAndEdits(b *testing.B, s *shop) {
	var reads, edits []time.Duration
	timed := func(into *[]time.Duration, work func(context.Context) error) {
		began := time.Now()
		testserver.Must(b, work(b.Context()))
		*into = append(*into, time.Since(began))
	}
	for b.Loop() {
		id := 1 + time.Now().UnixNano()%int64(*benchProducts)
		timed(&reads, func(ctx context.Context) error {
			_, err := s.products.Get(ctx, id)
			return err
		})
		timed(&edits, func(ctx context.Context) error {
			_, err := s.batches.Submit(ctx, ada, batch.Options{}, batch.Item{ID: id, Attributes: map[string]string{"edit": strconv.Itoa(len(edits))}})
			return err
		})
	}
	for name, times := range map[string][]time.Duration{"read": reads, "edit": edits} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, name+"-median-ms")
		b.ReportMetric(times[len(times)-1].Seconds()*1000, name+"-slowest-ms")
	}
}
