// Package why has the page that answers "Why the old price?" for one product.
package why

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/views/ui"
	view "github.com/shelflife/shelflife/views/why"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

// editsKnown bounds how far back the page can tell.
const editsKnown = 1000

// Cache is what the page needs of the cache. None of it fills.
type Cache interface {
	Key(id int64) string
	Inspect(ctx context.Context, ids []int64) ([]cachesvc.Entry[*detail.Product], error)
	Lifetimes() cachesvc.Lifetimes
}

// Pages are the page and what it needs.
type Pages struct {
	Products  *catalog.Store
	Cache     Cache
	Publisher *publish.Publisher
	// Load reads the database as a fill would.
	Load func(ctx context.Context, ids []int64) (map[int64]detail.Row, error)
	// Now reads the database's clock.
	Now func() time.Time
	// ProductID returns the id in a cache key.
	ProductID func(key string) (id int64, ok bool)
	Settings  func() settings.Settings
}

// Mount adds the page to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/why", p.show)
}

func (p Pages) show(c echo.Context) error {
	form := ui.Form{Values: c.QueryParams()}
	sku := strings.TrimSpace(c.QueryParam("sku"))
	if sku == "" {
		return console.Render(c, view.Page(form, nil))
	}
	answer, err := p.answer(c.Request().Context(), sku, c.QueryParam("at"))
	if err != nil {
		return console.Refuse(c, err, func(refused ui.Form) templ.Component {
			form.Problems = refused.Problems
			return view.Page(form, nil)
		})
	}
	return console.Render(c, view.Page(form, answer))
}

// find takes a cache key, a SKU or an id, in that order: a SKU may be all digits.
func (p Pages) find(ctx context.Context, typed string) (catalog.Listing, error) {
	if id, isKey := p.ProductID(typed); isKey {
		return p.Products.Get(ctx, id)
	}
	product, err := p.Products.GetBySKU(ctx, typed)
	if id, notID := web.ParseID(typed); notID == nil && problem.HasCode(err, "product_not_found") {
		return p.Products.Get(ctx, id)
	}
	return product, err
}

func (p Pages) answer(ctx context.Context, sku, typedTime string) (templ.Component, error) {
	at, refusal := sale.ParseTime(typedTime, ui.ViewerOf(ctx).Zone)
	if refusal != nil {
		return nil, refusal.On("at")
	}
	product, err := p.find(ctx, sku)
	if errors.As(err, &refusal) {
		return nil, refusal.On("sku")
	} else if err != nil {
		return nil, err
	}
	if at == nil {
		present, err := p.present(ctx, product.ID)
		return view.Now(present), err
	}
	if at.After(p.Now()) {
		return nil, problem.Invalid("time_not_past", "That time is still to come. Leave it empty to ask about now.").On("at")
	}
	edits, err := p.Publisher.Edits(ctx, product.ID, editsKnown)
	if err != nil {
		return nil, err
	}
	if len(edits) == editsKnown && edits[0].VisibleBy.After(*at) {
		return nil, problem.Invalid("time_too_early", "The product has been edited too often since then to tell.").On("at")
	}
	return view.Then(view.Past{Product: product.Product, At: *at, Edits: publish.ServableAt(edits, *at)}), nil
}
