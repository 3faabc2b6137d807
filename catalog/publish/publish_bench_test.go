package publish_test

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/publish"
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
