package products

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/products"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

func (p Pages) list(c echo.Context) error {
	ctx := c.Request().Context()
	list := view.Listing{Paging: change.Paging{Address: edit.Address(c), Size: view.DefaultPageSize}}
	if size, _ := strconv.Atoi(c.QueryParam("size")); slices.Contains(view.PageSizes(), size) {
		list.Size = size
	}
	var err error
	if list.Query.Get("match") == "" {
		match, err := p.defaultMatch(ctx)
		if err != nil {
			return err
		}
		list.Query.Set("match", match)
	}
	if list.Page, err = p.Products.List(ctx, queryOf(list.Paging)); err != nil {
		return err
	}
	if len(list.Products) == 0 && list.Total > 0 && list.Number() > 1 { // the list has shrunk
		return console.Redirect(c, list.With("page", ""))
	}
	if list.Tags, err = p.Products.CampaignTags(ctx); err != nil {
		return err
	}
	return console.Render(c, view.List(list))
}

// defaultMatch searches within names, which reads every product, unless there are
// too many for that to keep up with typing.
func (p Pages) defaultMatch(ctx context.Context) (string, error) {
	all, err := p.Products.List(ctx, catalog.Query{Limit: 1})
	if all.More {
		return "start", err
	}
	return "anywhere", err
}

// count gives the exact number of matches, where the list stopped counting.
func (p Pages) count(c echo.Context) error {
	count, err := p.Products.Count(c.Request().Context(), ParseFilter(c.QueryParams()))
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
