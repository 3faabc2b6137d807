package app

import (
	"context"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/web/admin"
	"github.com/shelflife/shelflife/web/openapi"
)

const demoProducts = 1000

type catalogPart struct {
	products *catalog.Store
	batches  *batch.Store
	sales    *sale.Store
}

func (a *App) openCatalog(ctx context.Context) error {
	a.products = catalog.NewStore(a.db)
	a.batches = batch.NewStore(a.db, a.settings.Current, a.log)
	a.sales = sale.NewStore(a.db, a.batches)
	if a.config.Demo {
		if err := a.products.Seed(ctx, demoProducts, nil); err != nil && !problem.HasCode(err, catalog.CodeNotEmpty) {
			return err
		}
	}
	return nil
}

// mountCatalog comes after the cache and the promise have started, so that an
// apply in progress at Stop can still use them.
func (a *App) mountCatalog(context.Context) error {
	a.onStop(a.batches.Close)
	a.background(a.batches.Run)
	a.retain("drafts", a.config.KeepDrafts, a.batches.Prune)
	a.admin.MountProducts(a.products, a.adminBatches())
	a.admin.MountBatches(a.adminBatches())
	a.admin.MountPrices(a.products, a.db.Now)
	openapi.Mount(a.apiMux, a.consoleMux)
	return nil
}

func (a *App) adminBatches() admin.Batches {
	return admin.Batches{Store: a.batches, Sales: a.sales, Publisher: a.publisher, Settings: a.settings.Current}
}

// Products returns the instance's catalogue.
func (a *App) Products() *catalog.Store { return a.products }

// Batches returns the instance's batches.
func (a *App) Batches() *batch.Store { return a.batches }

// Sales returns the instance's timed sales.
func (a *App) Sales() *sale.Store { return a.sales }
