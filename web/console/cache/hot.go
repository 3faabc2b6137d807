package cache

import (
	"github.com/labstack/echo/v4"

	view "github.com/shelflife/shelflife/views/cache"
	"github.com/shelflife/shelflife/web/console"
)

const hotKeysShown = 50

func (p Pages) showHotKeys(c echo.Context) error {
	keys := p.Cache.HotKeys(hotKeysShown)
	ids := make([]int64, len(keys))
	for i, key := range keys {
		ids[i] = key.ID
	}
	products, err := p.Products.ByIDs(c.Request().Context(), ids)
	if err != nil {
		return err
	}
	rows := make([]view.HotKey, len(keys))
	for i, key := range keys {
		rows[i] = view.HotKey{HotKey: key, Product: products[key.ID].Product}
	}
	return console.Render(c, view.Hot{Keys: rows, OtherTeams: p.hasOtherTeams()}.Page())
}
