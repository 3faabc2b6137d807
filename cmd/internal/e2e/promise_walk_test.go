package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
)

const curveIsDrawn = `[...document.querySelectorAll(".visibility canvas")].some((canvas) =>
	canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))`

func TestAnOperatorAsksWhyAndPublishesNow(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		instance := startPatient(apptest.Embedded(t).Seed(12), "--ttl", "10m", "--ttl-jitter", "5m", "--local-lag", "100ms")
		cacheProducts(t, instance, firstIDs(5)...)
		old := instance.Price(1)
		id := submitPrice(t, instance, batch.Spec{}, "77", firstIDs(12)...)
		b := instance.Browse(access.Admin, lang)

		b.Visit("/cache")
		b.See(".badge", b.Sprintf("Older than stored"))
		b.Inspect("cache")

		b.Visit("/why")
		b.Type("[name=sku]", catalog.Sample(1).SKU)
		b.Leave(func() { b.Press(kb.Enter) })
		b.See(".verdict", old)
		b.See(".differs", "77")
		b.Inspect("why")
		during := time.Now().UTC().Add(time.Second).Truncate(time.Second)

		b.Follow(fmt.Sprintf(`.facts [href="/batches/%d"]`, id))
		b.See(".visibility-headline", b.Sprintf("%d of %d visible,", 7, 12))
		b.Wait(curveIsDrawn)
		b.Inspect("visibility")
		<-time.After(time.Until(during))
		b.Click(".visibility-side button")
		b.See(".visibility-state", b.Sprintf("Confirmed"))
		if got := instance.Price(1); got == old {
			t.Errorf("the price is still %s", got)
		}

		b.Phone()
		b.Follow(fmt.Sprintf(`.visibility-product [href$="=%s"]`, catalog.Sample(1).SKU))
		b.Choose("[name=at]", during.Format("2006-01-02T15:04:05"))
		b.Follow(".why-form button")
		b.See(".verdict", old)
		b.See(".verdict", "77")
		b.Inspect("why-then-phone")

		b.Desktop()
		b.Visit("/settings")
		b.Type("[name=ttl]", "1800")
		b.See("#trade ins", b.Sprintf("%d min %d s", 35, int(instance.Cache().Limits().Lease.Seconds())))
		b.Inspect("settings")
		b.Follow("fieldset button.primary")
		b.See(".notice", b.Sprintf("Saved. Every instance follows within a second or two."))
	})
}

func TestAPollLosesNoClick(t *testing.T) {
	t.Parallel()
	instance := startPatient(apptest.Embedded(t).Seed(1), "--ttl", "1h", "--local-lag", "100ms")
	cacheProducts(t, instance, 1)
	id := submitPrice(t, instance, batch.Spec{}, "77", 1)
	b := instance.Browse(access.Editor, i18n.English)

	// A poll is answered between the press and the release.
	b.Visit("/batches")
	b.Leave(func() {
		b.ClickSlowly(fmt.Sprint("#batch-", id), func() {
			apptest.Eval[bool](b, `new Promise((resolve) => document.addEventListener("htmx:beforeSwap",
				({ detail }) => detail.target.id === "batches" && resolve(true)))`)
		})
	})

	// The click comes the moment that a poll has redrawn the button.
	b.See(".visibility-side button", "Publish now")
	apptest.Eval[bool](b, `new Promise((resolve) => new MutationObserver((_, observer) => {
		observer.disconnect();
		document.querySelector(".visibility-side button").click();
		resolve(true);
	}).observe(document.querySelector(".visibility"), { childList: true }))`)
	b.See(".visibility-state", "Confirmed")
}

func TestThePanelTurnsItsPagesInPlace(t *testing.T) {
	t.Parallel()
	const products = 101
	instance := startPatient(apptest.Embedded(t).Seed(products), "--ttl", "1h", "--local-lag", "100ms")
	cacheProducts(t, instance, firstIDs(products)...)
	id := submitPrice(t, instance, batch.Spec{}, "77", firstIDs(products)...)
	b := instance.Browse(access.Editor, i18n.English)

	page := fmt.Sprint("/batches/", id)
	b.Visit(page)
	b.Click(".visibility [rel=next]")
	b.See(".visibility .card-foot", "101 to 101 of 101")
	b.Wait(fmt.Sprintf("location.pathname === %q", page))
	b.Inspect("visibility-second-page")
	b.Click(".visibility-side button")
	b.See(".visibility .card-foot", "1 to 100 of 101")
	b.See(".visibility-state", "Confirmed")
}
