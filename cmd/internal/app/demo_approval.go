package app

import (
	"context"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
)

// demoColleague is the demo's second user, without whom nobody could try approval.
const demoColleague = "colleague"

// addDemoColleague returns the user's password, unless the user was there already.
func (a *App) addDemoColleague(ctx context.Context) (password string) {
	password = access.NewPassword()
	err := a.access.AddUser(ctx, "system:demo", demoColleague, access.Editor, password)
	if err == nil {
		return password
	}
	if !problem.HasCode(err, "user_exists") {
		a.log.Warn("cannot add the demo's second user", "error", err)
	}
	return ""
}

// requestAsColleague asks for approval of a price cut, even while approval is off.
func (a *App) requestAsColleague(ctx context.Context) (batch.Batch, error) {
	careful := a.settings.Current()
	careful.Approval = settings.ApprovalAll
	batches := batch.NewStore(a.db, func() settings.Settings { return careful }, a.log)
	defer batches.Close(ctx)

	draft, err := batches.StageRule(ctx, batch.Spec{Actor: demoColleague, Source: batch.FromRule},
		batch.Selection{IDs: []int64{1, 2, 3, 4, 5, 6}}, batch.Rule{Price: batch.PriceRule{Op: batch.LowerPercent, Value: "15"}})
	if err != nil {
		return draft, err
	}
	return batches.ApplyOrDiscard(ctx, draft.ID, batch.Options{Confirm: true, SkipErrors: true})
}
