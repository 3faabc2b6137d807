package app

import (
	"context"

	"github.com/shelflife/shelflife/web/console/auditlog"
)

func (a *App) mountOverview(context.Context) error {
	auditlog.Pages{DB: a.db, Products: a.products, Batches: a.batches}.Mount(a.console)
	return nil
}
