// Package batches has the pages of batches: the list, a draft's preview, and an
// applied batch with its undo.
package batches

import (
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/link"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/web/console"
)

// Pages are the batch pages, with what they need.
type Pages struct {
	Batches   *batch.Store
	Publisher *publish.Publisher
	Settings  *settings.Store
	// Link may be nil.
	Link *link.Store
}

// Mount adds the pages to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/batches", p.list)
	router.Get(access.Viewer, "/batches/:id", p.show)
	router.Get(access.Viewer, "/batches/:id/state", p.state)
	router.Post(access.Editor, "/batches/:id/apply", p.apply)
	router.Post(access.Editor, "/batches/:id/restage", p.restage)
	router.Post(access.Editor, "/batches/:id/schedule", p.schedule)
	router.Post(access.Editor, "/batches/:id/cancel", p.cancel)
	router.Post(access.Editor, "/batches/:id/discard", p.discard)
	router.Post(access.Editor, "/batches/:id/undo", p.undo)
	router.Post(access.Editor, "/batches/:id/approve", p.approve)
	router.Post(access.Editor, "/batches/:id/reject", p.reject)
	router.Post(access.Editor, "/batches/:id/withdraw", p.withdraw)
}
