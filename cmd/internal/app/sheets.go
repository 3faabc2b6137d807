package app

import (
	"context"

	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/upload"
	"github.com/shelflife/shelflife/web/console/sheets"
)

func (a *App) mountSheets(context.Context) error {
	pages := sheets.Pages{
		Uploads:  upload.NewStore(a.db),
		Importer: sheet.NewImporter(a.products, a.batches),
		Exporter: sheet.NewExporter(a.products, a.batches),
		Batches:  a.batches,
	}
	sheets.Mount(a.console, pages)
	a.admin.MountImports(a.adminBatches(), pages.Importer)
	a.retain("uploads", a.config.KeepDrafts, pages.Uploads.Prune)
	return nil
}
