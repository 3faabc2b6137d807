// Package products has the pages that find and edit products: the list with its
// rules, the grid, and a product's form and history.
package products

import (
	"context"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/declared"
	"github.com/shelflife/shelflife/catalog/listview"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/web/console"
)

// Pages are the product pages, with what they need.
type Pages struct {
	Products  *catalog.Store
	Batches   *batch.Store
	Publisher *publish.Publisher
	Settings  *settings.Store
	Fields    *declared.Store
	Views     *listview.Store
	// Look reads what the cache holds, without filling it.
	Look func(ctx context.Context, ids []int64) ([]cachesvc.Sighting, error)
}

// Mount adds the pages to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/products", p.list)
	router.Get(access.Viewer, "/products/lifetimes", p.lifetimes)
	router.Get(access.Editor, "/products/count", p.count)
	router.Post(access.Editor, "/products/rule", p.stageRule)

	router.Get(access.Editor, "/products/paste", showPaste)
	router.Post(access.Editor, "/products/paste", p.paste)
	router.Post(access.Editor, "/products/views", p.saveView)
	router.Post(access.Editor, "/products/views/:id/delete", p.deleteView)

	router.Get(access.Editor, "/products/grid", p.showGrid)
	router.Post(access.Editor, "/products/grid", p.stageGrid)
	router.Post(access.Editor, "/products/grid/lookup", p.lookUpSKUs)

	router.Get(access.Editor, "/products/new", p.showNew)
	router.Post(access.Editor, "/products/new", p.create)
	router.Get(access.Viewer, "/products/:id", p.show)
	router.Post(access.Editor, "/products/:id", p.save)
	router.Get(access.Viewer, "/products/:id/history", p.history)
}
