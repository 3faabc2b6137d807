package app

import (
	"context"

	"github.com/shelflife/shelflife/internal/settings"
)

// SettingsFlags are the settings until the console saves others.
type SettingsFlags struct{}

type settingsPart struct {
	settings *settings.Store
}

func (a *App) openSettings(ctx context.Context) (err error) {
	if a.settings, err = settings.Open(ctx, a.db, settings.Defaults(), "v1", a.log); err != nil {
		return err
	}
	a.background(a.settings.Run)
	return nil
}
