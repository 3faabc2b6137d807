package sheetcli_test

import (
	"testing"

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
