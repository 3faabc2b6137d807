package sheetcli_test

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/cmd/sheetcli"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestTheCommandFollowsTheApprovalFlagOfServe(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	serve := func(approval settings.Approval) {
		flags := settings.Defaults()
		flags.Approval = approval
		_, err := settings.Open(t.Context(), s.db, flags, detail.Settings(), testserver.Logger(t))
		testserver.Must(t, err)
	}
	serve(settings.ApprovalAll)
	s.importFile("sku,price\nA,11\n", sheetcli.Import{}, "Batch 2 awaits approval", "/batches/2")
	s.importFile("sku,name,price\nA,Mug,12\n", sheetcli.Import{Choices: upsert}, "Batch 3 awaits approval")
	s.expectPrice("10.00")

	serve(settings.ApprovalOff)
	s.importFile("sku,price\nA,11\n", sheetcli.Import{}, "Applied as batch 4")
}

func TestTheCommandFollowsTheGuardThatDecidesApprovalAndThePriorPrice(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	serve := func(approval settings.Approval) {
		flags := settings.Defaults()
		flags.Approval, flags.GuardPercent, flags.PriorPriceDays = approval, 20, 30
		_, err := settings.Open(t.Context(), s.db, flags, detail.Settings(), testserver.Logger(t))
		testserver.Must(t, err)
	}
	serve(settings.ApprovalGuarded)
	s.importFile("sku,price\nA,5.50\n", sheetcli.Import{Options: batch.Options{Confirm: true}}, "awaits approval")
	s.expectPrice("10.00")

	serve(settings.ApprovalOff)
	s.importFile("sku,price\nA,14\n", sheetcli.Import{}, "Applied as batch")
	s.importFile("sku,price\nA,11.20\n", sheetcli.Import{EndsAt: time.Now().Add(time.Hour).Format(time.RFC3339)}, "not below the prior price, 10.00")
}

func TestTheCommandNamesAPlansZoneAndThePlansBeforeIt(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	today := time.Now()
	at := func(days int) string { return today.AddDate(0, 0, days).Format(time.DateOnly) + " 00:00" }
	s.importFile("sku,price\nA,12\n", sheetcli.Import{EffectiveAt: at(3)}, "take effect at "+at(3)+":00 UTC")
	s.importFile("sku,price\nA,13\n", sheetcli.Import{EffectiveAt: at(6)}, "a planned change will replace first: 1.")
}
