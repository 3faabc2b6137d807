package publish_test

import (
	"net/url"
	"slices"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// BenchmarkPublishNow times 2,000 cached products at the default pace, from the
// request to the last promised time.
func BenchmarkPublishNow(b *testing.B) {
	ids := upTo(2000)
	in := newRig(b, testserver.MariaDB(b), len(ids), time.Hour).run(b)
	in.warm(ids...)
	var took time.Duration
	for price := 1; b.Loop(); price++ {
		id := in.reprice(price, ids...)
		testserver.Must(b, in.PublishNow(b.Context(), id, "bench"))
		done := in.awaitDone(id)
		took += done.VisibleBy.Sub(done.PublishedAt)
	}
	b.ReportMetric(took.Seconds()/float64(b.N), "s-to-visible")
}

// BenchmarkSmallBatches sends 200 one-product edits from 16 clients, with publish
// now at the default pace. Times are from each commit to that batch's visible_by.
func BenchmarkSmallBatches(b *testing.B) {
	for _, latency := range []time.Duration{0, 5 * time.Millisecond} {
		b.Run(latency.String()+"-a-statement", func(b *testing.B) {
			address, err := url.Parse(testserver.StartDurableMariaDB(b).NewDatabase(b))
			testserver.Must(b, err)
			network := testserver.StartProxy(b, address.Host)
			address.Host = network.Addr
			ids := upTo(200)
			r := newRig(b, testserver.OpenDatabase(b, database.Config{URL: address.String()}), len(ids), time.Hour)
			spy, in := r.spy(), r.start(b)
			in.change(func(s *settings.Settings) {
				s.PublishPolicy, s.LocalLag = settings.PublishByDefault, settings.Defaults().LocalLag
			})
			in.SetRoundEvery(publish.RoundEvery)
			in.background(in.Run)
			in.warm(ids...)
			network.Delay(b, latency)

			var waits []time.Duration
			for price := 1; b.Loop(); price++ {
				for _, id := range in.repriceEach(price, ids) {
					done := in.awaitDone(id)
					waits = append(waits, done.VisibleBy.Sub(done.AppliedAt))
				}
			}
			slices.Sort(waits)
			b.ReportMetric(waits[len(waits)/2].Seconds(), "s-median")
			b.ReportMetric(waits[len(waits)-1].Seconds(), "s-longest")
			b.ReportMetric(float64(spy.looks.Load())/float64(b.N), "looks")
			b.ReportMetric(float64(len(spy.refreshed()))/float64(b.N), "refreshes")
		})
	}
}

// repriceEach makes one batch for each product, several at a time.
func (in *instance) repriceEach(price int, ids []int64) []int64 {
	batchIDs := make([]int64, len(ids))
	var clients errgroup.Group
	clients.SetLimit(16)
	for i, id := range ids {
		clients.Go(func() error {
			item := batch.Item{ID: id, Set: catalog.Patch{catalog.FieldPrice: strconv.Itoa(price)}}
			b, err := in.batches.Submit(in.t.Context(), batch.Spec{Actor: "erp", Source: batch.FromAPI}, batch.Options{Confirm: true}, item)
			batchIDs[i] = b.ID
			return err
		})
	}
	testserver.Must(in.t, clients.Wait())
	return batchIDs
}

// BenchmarkLargestBatch times the promise of 200,000 rows, a tenth of them
// cached, and the reads behind the batch's page.
func BenchmarkLargestBatch(b *testing.B) {
	const rows, cached = 200_000, 20_000
	in := newRig(b, testserver.MariaDB(b), rows, time.Hour).run(b)
	in.warm(upTo(cached)...)
	for price := 1; b.Loop(); price++ {
		id := in.reprice(price, upTo(rows)...)
		committed := time.Now()
		slowly := func(holds func(publish.Progress) bool) func(publish.Progress) bool {
			return func(p publish.Progress) bool {
				<-time.After(250 * time.Millisecond) // asking often would slow the work
				return holds(p)
			}
		}
		in.await(id, "the first looks", slowly(func(p publish.Progress) bool { return p.Unlooked == 0 }))
		b.ReportMetric(time.Since(committed).Seconds(), "s-to-looked")
		in.await(id, "confirmation", slowly(func(p publish.Progress) bool { return p.Confirmed == rows-cached }))
		b.ReportMetric(time.Since(committed).Seconds(), "s-to-confirmed")

		asked := time.Now()
		progress := in.progress(id)
		_, err := in.Curve(b.Context(), progress)
		testserver.Must(b, err)
		_, err = in.Rows(b.Context(), progress, 0, 100)
		testserver.Must(b, err)
		b.ReportMetric(float64(time.Since(asked).Milliseconds()), "ms-for-panel")
	}
}
