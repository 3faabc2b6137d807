package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
)

// drawCrowdedChart adds a five-minute chart to the page, and gives the text painted on it.
const drawCrowdedChart = `(async () => {
	const painted = [], { fillText } = CanvasRenderingContext2D.prototype, start = 1800000010;
	const chart = Object.assign(document.createElement("div"), { id: "crowded", className: "chart" });
	CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
		if (chart.contains(this.canvas)) painted.push(text);
		fillText.call(this, text, ...place);
	};
	chart.dataset.chart = JSON.stringify({
		times: [start, start + 300], series: [{ label: "Reads", tone: "accent", values: [1, 2] }], unit: "", zone: "UTC", timeLabel: "Time",
		marks: [["Batch 1", "neutral", 20], ["Batch 2", "neutral", 250], ["Drift", "warn", 252], ["Flush", "bad", 255]]
			.map(([label, tone, at]) => ({ label, tone, at: start + at })),
	});
	document.querySelector("main").prepend(chart);
	document.dispatchEvent(new Event("htmx:afterSwap"));
	await new Promise((resolve) => setTimeout(resolve));
	return painted;
})()`

func TestASmallChartNamesTheGravestMarkAndTellsTheTime(t *testing.T) {
	t.Parallel()
	b := apptest.Embedded(t).Start().Browse(access.Viewer, i18n.English)
	b.Phone()
	b.Visit("/monitoring")
	painted := apptest.Eval[[]string](b, drawCrowdedChart)
	if !slices.Contains(painted, "Flush +2") || !slices.Contains(painted, "Batch 1") {
		t.Errorf("the marks are not named by gravity: %q", painted)
	}
	ticks := slices.DeleteFunc(slices.Clone(painted), func(text string) bool { return !strings.Contains(text, ":") })
	if len(slices.Compact(slices.Sorted(slices.Values(ticks)))) < 2 {
		t.Errorf("the time axis has no scale: %q", painted)
	}
}

// tableFits is true on a page whose first table needs no sideways scrolling.
const tableFits = `((table) => table.scrollWidth <= table.clientWidth)(document.querySelector(".table-scroll"))`

func TestTheCacheTablesFitAPhone(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		instance := startPatient(apptest.Embedded(t).Seed(2))
		cacheProducts(t, instance, 1, 2)
		submitPrice(t, instance, batch.Spec{}, "77", 1)
		b := instance.Browse(access.Viewer, lang)
		b.Phone()
		for range 3 { // the first calls only win a place among the hot keys
			instance.Price(2)
		}
		for _, path := range []string{"/cache", "/cache/hot"} {
			b.Visit(path)
			b.Wait(tableFits)
		}
	})
}
