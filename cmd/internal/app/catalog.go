package app

import (
	"context"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/catalog/declared"
	"github.com/shelflife/shelflife/catalog/listview"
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
	fields   *declared.Store
	views    *listview.Store
}

func openCatalog(ctx context.Context, life *lifecycle, config Config, db *database.DB, settings *settings.Store) (catalogStores, error) {
	products, fields := catalog.NewStore(db), declared.NewStore(db, life.log)
	if config.Demo {
		err := seedDemo(ctx, products, fields)
		if err == nil {
			err = planDemoChange(ctx, db, settings.Current(), life.log)
		}
		if err != nil && !problem.HasCode(err, catalog.CodeNotEmpty) {
			return catalogStores{}, err
		}
	}
	batches := batch.NewStore(db, settings.Current, life.log)
	return catalogStores{
		products: products, batches: batches, sales: sale.NewStore(db, batches), uploads: upload.NewStore(db),
		changes: changelog.New(db, life.log), fields: fields, views: listview.NewStore(db, fields),
	}, nil
}

func seedDemo(ctx context.Context, products *catalog.Store, fields *declared.Store) error {
	if err := products.SeedDemo(ctx, demoProducts); err != nil {
		return err
	}
	for _, field := range catalog.DemoFields() {
		if err := fields.Declare(ctx, "demo", field); err != nil && !problem.HasCode(err, "field_taken") {
			return err
		}
	}
	return nil
}

func startCatalogJobs(life *lifecycle, keep RetentionFlags, db *database.DB, stores catalogStores) {
	life.onStop(stores.batches.Close)
	life.background(stores.batches.Run)
	retain(life, db, "drafts", keep.KeepDrafts, stores.batches.Prune)
	retain(life, db, "uploads", keep.KeepDrafts, stores.uploads.Prune)
	retain(life, db, "pasted_lists", keep.KeepDrafts, stores.views.Prune)
}
