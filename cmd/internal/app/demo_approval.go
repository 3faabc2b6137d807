package app

import (
	"context"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/web/console/home"
)

// addDemoColleague adds the demo's second user. It returns no password if the user was there already.
func (a *App) addDemoColleague(ctx context.Context) (password string) {
	password = access.NewPassword()
	err := a.access.AddUser(ctx, "system:demo", home.DemoColleague, access.Editor, password)
	if err == nil {
		return password
	}
	if !problem.HasCode(err, "user_exists") {
		a.log.Warn("cannot add the demo's second user", "error", err)
	}
	return ""
}
