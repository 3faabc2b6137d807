package app

import (
	"context"

	view "github.com/shelflife/shelflife/views/overview"
	"github.com/shelflife/shelflife/web/console/auditlog"
	"github.com/shelflife/shelflife/web/console/overview"
)

func (a *App) mountOverview(context.Context) error {
	overview.Pages{
		Samples:   a.samples,
		Batches:   a.batches,
		Publisher: a.publisher,
		Incidents: a.incidents,
		Setup: view.Setup{
			Demo:          a.config.Demo,
			SQLite:        a.db.IsSQLite(),
			EmbeddedRedis: a.embeddedRedis != nil,
			ProductURL:    a.sampleURL(),
			DeleteCommand: a.sampleDelete(),
		},
	}.Mount(a.console)
	auditlog.Pages{DB: a.db, Products: a.products, Batches: a.batches}.Mount(a.console)
	return nil
}
