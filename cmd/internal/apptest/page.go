package apptest

import (
	"fmt"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// Selectors here are CSS. Each step looks its element up afresh, because live
// pages replace theirs at any moment.

// Visit loads a page of the console.
func (b *Browser) Visit(path string) {
	b.t.Helper()
	b.Do(chromedp.Navigate(b.base + path))
}

// Click waits for an element, and clicks it with the mouse.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	at := b.aimAt(selector)
	b.Do(chromedp.MouseClickXY(at.X, at.Y))
}

// ClickSlowly is Click, with the button held down until meanwhile returns.
func (b *Browser) ClickSlowly(selector string, meanwhile func()) {
	b.t.Helper()
	at := b.aimAt(selector)
	b.Do(chromedp.MouseEvent(chromedp.MousePressed, at.X, at.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	meanwhile()
	b.Do(chromedp.MouseEvent(chromedp.MouseReleased, at.X, at.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

type point struct{ X, Y float64 }

func (b *Browser) aimAt(selector string) point {
	b.t.Helper()
	return await[point](b, selector+" to be clickable", fmt.Sprintf(`{
		const element = %s;
		element.scrollIntoView({block: "center", inline: "center"});
		const box = element.getBoundingClientRect(), at = {X: box.x + box.width / 2, Y: box.y + box.height / 2};
		!element.disabled && element.contains(document.elementFromPoint(at.X, at.Y)) && at
	}`, query(selector)))
}

// Follow clicks an element, and waits for the page that it leads to.
func (b *Browser) Follow(selector string) {
	b.t.Helper()
	b.Leave(func() { b.Click(selector) })
}

// Apply clicks a button that applies a batch, and waits out the progress bar
// that a slow apply shows.
func (b *Browser) Apply(selector string) {
	b.t.Helper()
	b.Follow(selector)
	b.Wait(`document.readyState === "complete" && !document.querySelector("h2#progress")`)
}

// Leave does something that leads to another page, and waits for that page.
func (b *Browser) Leave(action func()) {
	b.t.Helper()
	Eval[bool](b, "window.leaving = true")
	action()
	b.Wait(`!window.leaving && document.readyState === "complete"`)
}

// Type replaces the text in a field.
func (b *Browser) Type(selector, text string) {
	b.t.Helper()
	await[bool](b, selector+" to take text", fmt.Sprintf(
		`{ const field = %s; field.focus(); field.select(); document.activeElement === field }`, query(selector)))
	call(b, input.InsertText, input.InsertTextParams{Text: text})
}

// Choose sets a select, or an input such as a date that takes no plain typing.
// The browser drops a time's seconds when they are zero.
func (b *Browser) Choose(selector, value string) {
	b.t.Helper()
	await[bool](b, selector+" to take "+value, fmt.Sprintf(`{
		const field = %s, value = %s;
		field.value = value;
		[field.value, field.value + ":00"].includes(value) && ["input", "change"].every((type) => field.dispatchEvent(new Event(type, {bubbles: true})))
	}`, query(selector), strconv.Quote(value)))
}

// Press sends keys, such as kb.Enter, to whatever has the focus.
func (b *Browser) Press(keys string, modifiers ...chromedp.Modifier) {
	b.t.Helper()
	b.Do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// Upload puts a file in a file input.
func (b *Browser) Upload(selector, path string) {
	b.t.Helper()
	b.Do(chromedp.SetUploadFiles(selector, []string{path}))
}

// Text waits for an element, and returns the text or value that it shows.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return await[[]string](b, selector, fmt.Sprintf(
		`{ const element = %s; [element.matches("input, select, textarea") ? element.value : element.innerText] }`, query(selector)))[0]
}

// See waits until an element that matches selector shows text.
func (b *Browser) See(selector, text string) {
	b.t.Helper()
	await[bool](b, fmt.Sprintf("%s to show %q", selector, text), fmt.Sprintf(
		`[...document.querySelectorAll(%s)].some((element) => element.checkVisibility() && element.innerText.includes(%s))`,
		strconv.Quote(selector), strconv.Quote(text)))
}

// Wait waits until a JavaScript expression is true.
func (b *Browser) Wait(expression string) {
	b.t.Helper()
	await[bool](b, expression, "!!("+expression+")")
}

// Path returns the path of the page that is showing.
func (b *Browser) Path() string {
	b.t.Helper()
	return Eval[string](b, "location.pathname")
}

// Eval returns the value of a JavaScript expression, once any promise settles.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	return run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// await runs script until it gives a truthy value. Errors are retried: they are
// what a missing element or a page in mid-load looks like.
func await[T any](b *Browser, what, script string) T {
	b.t.Helper()
	deadline := time.Now().Add(testserver.Patience)
	for {
		found, err := try(b, chromedp.Evaluate[[]T]("[eval("+strconv.Quote(script)+")].filter(Boolean)"))
		if err == nil && len(found) > 0 {
			return found[0]
		}
		if time.Now().After(deadline) {
			b.Screenshot("failure")
			b.t.Fatalf("gave up waiting for %s (last error: %v); %s shows:\n%s", what, err, b.Path(),
				Eval[string](b, `(document.querySelector("main") ?? document.body).innerText.slice(0, 3000)`))
		}
		time.Sleep(40 * time.Millisecond)
	}
}

func query(selector string) string {
	return "document.querySelector(" + strconv.Quote(selector) + ")"
}
