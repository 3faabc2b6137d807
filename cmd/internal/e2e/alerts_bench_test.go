package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// BenchmarkDeleteToBanner times a DEL until an open page shows it, by the
// page's own clock.
func BenchmarkDeleteToBanner(b *testing.B) {
	site := apptest.Production(b)
	page := startWatched(b, site).Browse(access.Viewer, i18n.English)
	page.Visit("/account")
	apptest.Eval[bool](page, `window.changes = [];
		new MutationObserver(() => changes.push({at: Date.now(), text: alerts.innerText})).observe(alerts, {childList: true});
		true`)

	var delays []time.Duration
	for b.Loop() {
		// Steps of 37 ms spread the deletes over the page's polling cycle.
		time.Sleep(time.Duration(len(delays)*37%400) * time.Millisecond)
		testserver.Must(b, site.Redis.Client.SetEx(b.Context(), entryKey(1), "entry", time.Minute).Err())
		sent := time.Now()
		testserver.Must(b, site.Redis.Client.Del(b.Context(), entryKey(1)).Err())
		shown := fmt.Sprintf("changes.find((change) => parseInt(change.text) === %d)?.at", len(delays)+1)
		page.Wait(shown)
		delays = append(delays, time.UnixMilli(apptest.Eval[int64](page, shown)).Sub(sent))
	}
	slices.Sort(delays)
	b.ReportMetric(float64(delays[len(delays)/2].Milliseconds()), "median-ms")
	b.ReportMetric(float64(delays[len(delays)-1].Milliseconds()), "worst-ms")
}
