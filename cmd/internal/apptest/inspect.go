package apptest

import (
	_ "embed"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

//go:embed axe/axe.min.js
var axeCore string

// Inspect fails the test if axe-core finds the page inaccessible or the page is
// wider than the screen, and takes a Screenshot.
func (b *Browser) Inspect(name string) {
	b.t.Helper()
	b.Screenshot(name)
	if Eval[bool](b, "!window.axe") {
		Eval[bool](b, axeCore+";true")
	}
	// Live parts hold still meanwhile: axe misjudges an element that is swapped out under it.
	faults := Eval[[]string](b, `(async () => {
		const hold = (event) => event.preventDefault();
		document.addEventListener("htmx:beforeSwap", hold);
		const {violations} = await axe.run({preload: false, resultTypes: ["violations"]});
		document.removeEventListener("htmx:beforeSwap", hold);
		return violations.flatMap((rule) => rule.nodes.slice(0, 3).map((node) => rule.id + " at " + node.target + ": " + node.failureSummary));
	})()`)
	for _, fault := range faults {
		b.t.Errorf("%s: %s", name, fault)
	}
	if Eval[bool](b, "document.documentElement.scrollWidth > innerWidth") {
		b.t.Errorf("%s: the page is wider than the screen", name)
	}
}

// Screenshot saves the whole page as NAME-LANG.png in the folder that
// SHELFLIFE_TEST_SCREENSHOTS names. Without that variable it does nothing.
func (b *Browser) Screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("SHELFLIFE_TEST_SCREENSHOTS"); dir != "" {
		// A window as tall as the page keeps what is pinned to it in its place.
		size := Eval[[]int64](b, "[innerWidth, innerHeight, document.documentElement.scrollHeight]")
		b.Do(chromedp.EmulateViewport(size[0], size[2]))
		image := run(b, chromedp.CaptureScreenshot())
		b.Do(chromedp.EmulateViewport(size[0], size[1]))
		testserver.Must(b.t, os.WriteFile(filepath.Join(dir, name+"-"+string(b.Lang)+".png"), image, 0o600))
	}
}
