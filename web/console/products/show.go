package products

import (
	"context"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/products"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

const (
	historyRows     = 50
	chartedVersions = 500
	listedRequests  = 5
)

func (p Pages) show(c echo.Context) error {
	product, err := p.productAt(c)
	if err != nil {
		return err
	}
	editor, err := p.editorOf(c.Request().Context(), product)
	if err != nil {
		return err
	}
	return console.Render(c, view.Editor(editor, editor.StoredForm()))
}

// showNew offers the currency of the newest product: most shops have only one.
func (p Pages) showNew(c echo.Context) error {
	ctx := c.Request().Context()
	editor, err := p.editorOf(ctx, catalog.Listing{Product: catalog.Product{Values: catalog.Blank()}})
	if err != nil {
		return err
	}
	newest, err := p.Products.List(ctx, catalog.Query{Descending: true, Limit: 1})
	if err != nil {
		return err
	}
	if len(newest.Products) > 0 {
		editor.Currency = newest.Products[0].Currency
	}
	return console.Render(c, view.Editor(editor, editor.StoredForm()))
}

func (p Pages) history(c echo.Context) error {
	ctx := c.Request().Context()
	product, err := p.productAt(c)
	if err != nil {
		return err
	}
	past := view.Past{Listing: product, Trail: change.Trail{Address: edit.Address(c)}}
	if past.Revisions, err = p.Batches.History(ctx, product.ID, past.Before(), historyRows+1); err != nil {
		return err
	}
	if len(past.Revisions) > historyRows {
		past.Revisions, past.Next = past.Revisions[:historyRows], past.Revisions[historyRows-1].Version
	}
	versions, err := p.Batches.Past(ctx, product.ID, chartedVersions)
	if err != nil {
		return err
	}
	past.Prices = batch.Prices(versions)
	return console.Render(c, view.History(past))
}

func (p Pages) productAt(c echo.Context) (catalog.Listing, error) {
	id, err := web.ID(c)
	if err != nil {
		return catalog.Listing{}, err
	}
	return p.Products.Get(c.Request().Context(), id)
}

func (p Pages) editorOf(ctx context.Context, product catalog.Listing) (editor view.Product, err error) {
	editor.Listing = product
	if editor.Terms, err = edit.Terms(ctx, p.Settings, p.Publisher); err != nil {
		return editor, err
	}
	if editor.Declared, err = p.Products.DeclaredFields(ctx); err != nil {
		return editor, err
	}
	if editor.Tags, err = p.Products.CampaignTags(ctx); err != nil || product.ID == 0 {
		return editor, err
	}
	if editor.Requests, err = p.Batches.Requests(ctx, product.ID, listedRequests); err != nil {
		return editor, err
	}
	latest, err := p.Batches.History(ctx, product.ID, 0, 1)
	if len(latest) > 0 {
		editor.Latest = &latest[0]
	}
	return editor, err
}
