// Package sheets has the pages that import a file, and the downloads.
package sheets

import (
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/listview"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/upload"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/web/console"
)

// Pages is what the pages need.
type Pages struct {
	Uploads  *upload.Store
	Importer *sheet.Importer
	Exporter *sheet.Exporter
	Batches  *batch.Store
	Views    *listview.Store
}

// formOverhead is room for what a form sends around its file.
const formOverhead = 64 << 10

// Mount adds the pages to router.
func Mount(router *console.Router, p Pages) {
	router.Get(access.Editor, "/imports", p.showUpload)
	router.Upload(access.Editor, "/imports", sheet.MaxUploadBytes+formOverhead, p.upload)
	router.Get(access.Editor, "/imports/:id", p.showChoices)
	router.Post(access.Editor, "/imports/:id", p.stage)
	router.Get(access.Editor, "/imports/of-batch/:id", p.reopen)

	router.Get(access.Viewer, "/exports/products", p.exportProducts)
	router.Get(access.Viewer, "/exports/batches/:id", p.exportBatch)
	router.Get(access.Viewer, "/exports/batches/:id/problems", p.exportProblems)
}
