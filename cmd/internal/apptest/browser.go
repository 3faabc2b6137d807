package apptest

import (
	"context"
	"net/url"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/views/locales"
)

// Browser is a tab in headless Chromium. It accepts every confirmation, and
// fails the test if a script throws or the content security policy is broken.
type Browser struct {
	// Printer says what the page should say, in the browser's language.
	i18n.Printer
	// Tab is for chromedp's own actions.
	Tab context.Context

	t    testing.TB
	base string
}

// Browse opens a blank window in the given language, signed in as the user named
// after role.
func (i *Instance) Browse(role access.Role, lang i18n.Lang) *Browser {
	i.t.Helper()
	b := OpenBrowser(i.t, i.ConsoleListenerURL(), lang)
	console, err := url.Parse(b.base)
	testserver.Must(i.t, err)
	for _, cookie := range i.Staff(role).http.Jar.Cookies(console) {
		call(b, network.SetCookie, network.SetCookieParams{URL: b.base, Name: cookie.Name, Value: cookie.Value})
	}
	return b
}

var loadTranslations = sync.OnceValues(func() (*i18n.Catalog, error) { return i18n.Load(locales.Files) })

// OpenBrowser opens a window, with cookies of its own, for the console at baseURL.
func OpenBrowser(t testing.TB, baseURL string, lang i18n.Lang) *Browser {
	t.Helper()
	translations, err := loadTranslations()
	testserver.Must(t, err)
	root := &Browser{Printer: translations.Printer(lang), Tab: sharedChromium(t), t: t, base: baseURL}
	return root.newTab(chromedp.WithNewBrowserContext())
}

// NewTab opens another tab, which shares the sign-in.
func (b *Browser) NewTab() *Browser {
	b.t.Helper()
	return b.newTab()
}

func (b *Browser) newTab(options ...chromedp.ContextOption) *Browser {
	b.t.Helper()
	tab := *b
	var closeTab context.CancelFunc
	tab.Tab, closeTab = chromedp.NewContext(b.Tab, options...)
	var listeners sync.WaitGroup
	b.t.Cleanup(func() {
		closeTab()
		listeners.Wait()
	})
	// The first action owns the tab, so it must not have Do's deadline.
	testserver.Must(b.t, chromedp.Do(tab.Tab))
	call(&tab, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{
		UserAgent: "Chromium", AcceptLanguage: b.Lang.Tag().String(),
	})
	// chromedp has every request and style sheet reported, which takes a fifth of a walk's CPU.
	call(&tab, network.Disable, cdp.Empty{})
	call(&tab, css.Disable, cdp.Empty{})

	messages, dialogs := chromedp.Console(tab.Tab), chromedp.Events(tab.Tab, page.JavascriptDialogOpening)
	listeners.Go(func() {
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				b.t.Errorf("the page reported: %s", message)
			}
		}
	})
	listeners.Go(func() {
		for range dialogs {
			_, _ = chromedp.Call(tab.Tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}
	})
	tab.Desktop()
	return &tab
}

// Do runs chromedp actions, and fails the test if one fails or hangs.
func (b *Browser) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	run(b, chromedp.Steps(actions...))
}

func call[P, R any](b *Browser, command cdp.Command[P, R], params P) {
	b.t.Helper()
	_, err := chromedp.Call(b.Tab, command, params)
	testserver.Must(b.t, err)
}

func run[T any](b *Browser, action chromedp.Action[T]) T {
	b.t.Helper()
	value, err := try(b, action)
	testserver.Must(b.t, err)
	return value
}

func try[T any](b *Browser, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.Tab, testserver.Patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Desktop gives the tab a laptop's screen, which is how it starts.
func (b *Browser) Desktop() { b.Do(chromedp.EmulateViewport(1360, 860)) }

// Phone gives the tab a phone's screen.
func (b *Browser) Phone() { b.Do(chromedp.EmulateViewport(390, 800)) }
