// Package sales has the pages of timed sales: the timeline, a sale with its
// rows, and the corrections to it. A sale is planned from the product list.
package sales

import (
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/web/console"
)

// Pages are the sale pages, with what they need.
type Pages struct {
	Sales    *sale.Store
	Products *catalog.Store
	Batches  *batch.Store
}

// Mount adds the pages to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/sales", p.list)
	router.Get(access.Viewer, "/sales/:id", p.show)
	router.Post(access.Editor, "/sales/:id/end", p.stageEnd)
	router.Get(access.Editor, "/sales/:id/row", p.showRow)
	router.Post(access.Editor, "/sales/:id/row", p.stageRow)
}
