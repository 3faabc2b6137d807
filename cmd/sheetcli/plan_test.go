package sheetcli_test

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/sheetcli"
)

func TestAFileIsPlannedForATime(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	tomorrow := time.Now().UTC().Add(24 * time.Hour).Format(time.RFC3339)
	s.importFile("sku,price\nA,12\n", sheetcli.Import{EffectiveAt: tomorrow}, "Planned as batch 2, for "+tomorrow)
	s.expectPrice("10.00")
	s.importFile("sku,price\nA,11\n", sheetcli.Import{}, "a planned change will replace later: 1", "Applied as batch 3")
}
