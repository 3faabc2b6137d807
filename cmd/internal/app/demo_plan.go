package app

import (
	"context"
	"log/slog"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/settings"
)

// planDemoChange gives a new demo a price rise in three days, at midnight. It
// needs no approval, whatever the flags say.
func planDemoChange(ctx context.Context, db *database.DB, shop settings.Settings, log *slog.Logger) error {
	shop.Approval = settings.ApprovalOff
	batches := batch.NewStore(db, func() settings.Settings { return shop }, log)
	defer batches.Close(ctx)

	year, month, day := db.Now().In(shop.Location()).Date()
	spec := batch.Spec{
		Actor: "system:demo", Source: batch.FromRule, Note: "New list prices",
		EffectiveAt: new(time.Date(year, month, day+3, 0, 0, 0, 0, shop.Location())),
	}
	draft, err := batches.StageRule(ctx, spec, batch.Selection{IDs: []int64{11, 12, 13, 14, 15, 16, 17, 18}},
		batch.Rule{Price: batch.PriceRule{Op: batch.RaisePercent, Value: "5", Ending: ".90"}})
	if err == nil {
		_, err = batches.ApplyOrDiscard(ctx, draft.ID, batch.Options{Confirm: true, SkipErrors: true})
	}
	return err
}
