package products

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/listview"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/products"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

func (p Pages) list(c echo.Context) error {
	ctx := c.Request().Context()
	list := view.Listing{Paging: change.Paging{Address: edit.Address(c), Size: view.DefaultPageSize}}
	if size, _ := strconv.Atoi(c.QueryParam("size")); slices.Contains(view.PageSizes(), size) {
		list.Size = size
	}
	// Left in the page's links, these would select again what has been unticked.
	list.Selects, list.Reprices = list.Query.Get("select"), list.Query.Get("reprice")
	list.Query.Del("select")
	list.Query.Del("reprice")
	var refusal error
	list.Page, refusal = p.search(ctx, list.Paging)
	if len(list.Products) == 0 && list.Total > 0 && list.Number() > 1 { // the list has shrunk
		return console.Redirect(c, list.With("page", ""))
	}
	if err := p.addControls(ctx, &list, console.IsFragment(c)); err != nil {
		return err
	}
	if refusal != nil {
		return console.Refuse(c, refusal, func(form ui.Form) templ.Component {
			list.Problems = form.Problems
			return view.List(list)
		})
	}
	return console.Render(c, view.List(list))
}

// search chooses the kind of search unless the query does, and sets it there, so
// that the page's links and its selection mean the same products.
//
// Searching within names reads every product. If there are too many for that to
// keep up with typing, it is done only when nothing starts with the text.
func (p Pages) search(ctx context.Context, paging change.Paging) (catalog.Page, error) {
	if paging.Query.Get("match") != "" || strings.TrimSpace(paging.Query.Get("q")) == "" {
		return p.pageAt(ctx, paging)
	}
	all, err := p.Products.List(ctx, catalog.Query{})
	if err != nil {
		return catalog.Page{}, err
	}
	if all.More {
		paging.Query.Set("match", "start")
		if page, err := p.pageAt(ctx, paging); err != nil || page.Total > 0 {
			return page, err
		}
	}
	paging.Query.Set("match", "anywhere")
	return p.pageAt(ctx, paging)
}

// addControls reads what surrounds the results. Typing replaces only those, and
// so needs no menus.
func (p Pages) addControls(ctx context.Context, list *view.Listing, typing bool) (err error) {
	if list.Declared, err = p.Products.DeclaredFields(ctx); err != nil {
		return err
	}
	if list.Views, err = p.Views.Views(ctx); err != nil || typing {
		return err
	}
	list.Texts = map[string][]string{}
	for _, field := range list.Declared {
		if list.Texts[field.Key], err = p.Fields.Texts(ctx, field); err != nil {
			return err
		}
	}
	if id := list.Query.Get(listview.ListParam); id != "" {
		if pasted, err := p.Views.List(ctx, id); err == nil { // else the search has said why
			list.Pasted = &pasted
		}
	}
	list.Tags, err = p.Products.CampaignTags(ctx)
	return err
}

// count gives the exact number of matches, where the list stopped counting.
func (p Pages) count(c echo.Context) error {
	ctx := c.Request().Context()
	filter, err := p.filterOf(ctx, c.QueryParams())
	if err != nil {
		return err
	}
	count, err := p.Products.Count(ctx, filter)
	if err != nil {
		return err
	}
	return console.Render(c, view.SelectAll(count))
}

// lifetimes fills in what is cached once a page has loaded, so that no list
// waits for Redis.
func (p Pages) lifetimes(c echo.Context) error {
	ids, err := parseIDs(c.QueryParam("ids"))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), time.Second)
	defer cancel()
	cached, _ := p.Look(ctx, ids) // each result has its own error
	stored, err := p.Products.ByIDs(c.Request().Context(), ids)
	if err != nil {
		return err
	}
	entries := make([]view.Entry, len(ids))
	for i, id := range ids {
		entries[i] = view.Entry{ID: id, Sighting: cached[i], StoredVersion: stored[id].Version}
	}
	current := p.Settings.Current()
	return console.Render(c, view.Lifetimes(entries, current.TTL+current.Jitter))
}
