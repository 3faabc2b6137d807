package app

import (
	"context"

	"github.com/shelflife/shelflife/web/console/batches"
	"github.com/shelflife/shelflife/web/console/products"
	"github.com/shelflife/shelflife/web/console/sales"
)

func (a *App) mountWorkbench(context.Context) error {
	products.Pages{Products: a.products, Batches: a.batches, Publisher: a.publisher, Settings: a.settings, Look: a.cache.Look}.Mount(a.console)
	batches.Pages{Batches: a.batches, Publisher: a.publisher, Settings: a.settings}.Mount(a.console)
	sales.Pages{Sales: a.sales, Products: a.products, Batches: a.batches}.Mount(a.console)
	return nil
}
