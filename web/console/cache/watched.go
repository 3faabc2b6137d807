package cache

import (
	"cmp"
	"errors"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/monitor/watch"
	view "github.com/shelflife/shelflife/views/cache"
	"github.com/shelflife/shelflife/web/console"
)

// otherPrefixes returns the watched prefixes after the cache's own.
func (p Pages) otherPrefixes() []string {
	if p.Watcher == nil {
		return nil
	}
	return p.Watcher.Prefixes()[1:]
}

func (p Pages) hasOtherTeams() bool { return len(p.otherPrefixes()) > 0 }

func (p Pages) showWatched(c echo.Context) error {
	search, err := typedSearch(c)
	if err != nil {
		return err
	}
	page := view.Watched{Prefixes: p.otherPrefixes()}
	page.Query = watch.KeyQuery{
		Prefix: cmp.Or(c.QueryParam("prefix"), page.Prefixes[0]), Contains: search, Cursor: c.QueryParam("cursor"), Count: keysPerPage,
	}
	page.Keys, page.Next, err = p.Watcher.Keys(c.Request().Context(), page.Query)
	if errors.Is(err, watch.ErrBadKeyQuery) {
		return errBadCursor()
	}
	if err != nil {
		page.RedisError = err.Error()
	}
	return console.Render(c, page.Page())
}
