// Package auditlog is the page that searches the audit log.
package auditlog

import (
	"context"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	view "github.com/shelflife/shelflife/views/auditlog"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
)

const (
	pageSize = 50
	// maxRevisions is how far back a search by SKU looks. The product's own
	// history page goes further.
	maxRevisions = 1000
)

// Pages are what the page reads.
type Pages struct {
	DB       *database.DB
	Products *catalog.Store
	Batches  *batch.Store
}

// Mount adds the page to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/audit", p.search)
}

func (p Pages) search(c echo.Context) error {
	ctx := c.Request().Context()
	query := audit.Query{Area: audit.Area(c.QueryParam("area")), Text: strings.TrimSpace(c.QueryParam("q")), Limit: pageSize + 1}
	query.Before = change.Trail{Address: change.Address{Query: c.QueryParams()}}.Before()
	page := view.Page{Search: ui.Form{Values: c.QueryParams()}}

	var err error
	if query.OrBatches, err = p.batchesThatChanged(ctx, query.Text); err != nil {
		return err
	}
	if page.Entries, err = audit.Search(ctx, p.DB, query); err != nil {
		return err
	}
	if len(page.Entries) > pageSize {
		page.Entries, page.More = page.Entries[:pageSize], true
	}
	return console.Render(c, view.Log(page))
}

// batchesThatChanged lets a SKU find its edits, since the log has one entry
// for a whole batch.
func (p Pages) batchesThatChanged(ctx context.Context, sku string) ([]string, error) {
	found, err := p.Products.BySKUs(ctx, []string{sku})
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, product := range found {
		revisions, err := p.Batches.History(ctx, product.ID, 0, maxRevisions)
		if err != nil {
			return nil, err
		}
		for _, revision := range revisions {
			ids = append(ids, strconv.FormatInt(revision.BatchID, 10))
		}
	}
	return ids, nil
}
