package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestStaffAreToldOfTheWaitForACDN(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		instance := startPatient(apptest.Embedded(t).Seed(1), "--ttl", "1h", "--local-lag", "500ms")
		b := instance.Browse(access.Admin, lang)
		wait := b.Sprintf("%d min %d s", 10, 2)

		b.Visit("/settings")
		b.Type("[name=edge-ttl]", "600")
		b.See("#trade", wait)
		b.Inspect("edge-settings")
		b.Follow("fieldset button.primary")

		id := submitPrice(t, instance, batch.Spec{}, "77", 1)
		b.Visit("/why?sku=1")
		b.See(".verdict", "CDN")
		b.Inspect("edge-why")
		b.Follow(fmt.Sprintf(`.facts [href="/batches/%d"]`, id))
		b.See(".visibility-headline", b.Sprintf("%d of %d visible,", 0, 1))
		b.See(".visibility-hero", "CDN")
		b.Inspect("edge-visibility")

		soon := batch.Spec{Actor: "mei", Source: batch.FromAPI, StartsAt: new(time.Now().Add(5 * time.Minute))}
		draft, err := instance.Batches().Stage(t.Context(), soon, batch.ItemsOf(batch.Item{ID: 1, Set: catalog.Patch{catalog.FieldPrice: "70"}}))
		testserver.Must(t, err)
		b.Visit(fmt.Sprint("/batches/", draft.ID))
		b.See(".timing .tone-warn", "CDN")
		b.Inspect("edge-sale")

		b.Phone()
		b.Visit("/settings")
		b.Type("[name=edge-ttl]", "0")
		b.Follow("fieldset button.primary")
		b.See("#trade .notice", wait)
		b.Inspect("edge-settings-off-phone")
	})
}
