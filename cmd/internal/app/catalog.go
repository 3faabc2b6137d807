package app

import (
	"context"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/catalog/sheet/upload"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
)

const demoProducts = 1000

type catalogStores struct {
	products *catalog.Store
	batches  *batch.Store
	sales    *sale.Store
	uploads  *upload.Store
	changes  *changelog.Log
}

func openCatalog(ctx context.Context, life *lifecycle, config Config, db *database.DB, settings *settings.Store) (catalogStores, error) {
	products := catalog.NewStore(db)
	if config.Demo {
		if err := products.SeedDemo(ctx, demoProducts); err != nil && !problem.HasCode(err, catalog.CodeNotEmpty) {
			return catalogStores{}, err
		}
	}
	batches := batch.NewStore(db, settings.Current, life.log)
	return catalogStores{
		products: products, batches: batches, sales: sale.NewStore(db, batches), uploads: upload.NewStore(db),
		changes: changelog.New(db, life.log),
	}, nil
}

func startCatalogJobs(life *lifecycle, keep RetentionFlags, db *database.DB, stores catalogStores) {
	life.onStop(stores.batches.Close)
	life.background(stores.batches.Run)
	retain(life, db, "drafts", keep.KeepDrafts, stores.batches.Prune)
	retain(life, db, "uploads", keep.KeepDrafts, stores.uploads.Prune)
}
