package apptest

import (
	"context"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// chromium serves all of a package's tests, since starting it takes seconds.
var chromium struct {
	sync.Mutex
	browser context.Context
}

func sharedChromium(t testing.TB) context.Context {
	t.Helper()
	chromium.Lock()
	defer chromium.Unlock()
	if chromium.browser == nil {
		chromium.browser = startChromium(t)
	}
	return chromium.browser
}

func startChromium(t testing.TB) context.Context {
	t.Helper()
	// The headless shell takes much less CPU than the whole browser. Debian's
	// launcher for it is a script that would leave it running when killed.
	program := testserver.Program(t, "SHELFLIFE_TEST_CHROMIUM",
		"/usr/lib/chromium/chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(testserver.Patience),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-software-rasterizer", true),
		chromedp.Flag("force-prefers-reduced-motion", true), // animations are drawn in software here
		chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	})
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it will not start as root otherwise
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	browser, closeBrowser := chromedp.NewContext(allocator)
	testserver.AtExit(func() {
		closeBrowser()
		stop()
	})
	testserver.Must(t, chromedp.Do(browser))
	return browser
}
