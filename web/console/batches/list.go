package batches

import (
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	view "github.com/shelflife/shelflife/views/batches"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

const listRows = 30

func (p Pages) list(c echo.Context) error {
	ctx := c.Request().Context()
	list := view.Listing{Trail: change.Trail{Address: edit.Address(c)}}
	found, err := p.Batches.List(ctx, batch.Query{States: list.States(), Before: list.Before(), Limit: listRows + 1})
	if err != nil {
		return err
	}
	if len(found) > listRows {
		found, list.Next = found[:listRows], found[listRows-1].ID
	}
	outlines, err := p.Batches.Outlines(ctx, found)
	if err != nil {
		return err
	}
	for _, b := range found {
		item := view.Item{Batch: b, Outline: outlines[b.ID]}
		if b.State == batch.Applied {
			if item.Reach, err = p.Publisher.Progress(ctx, b.ID); err != nil {
				return err
			}
		}
		list.Items = append(list.Items, item)
	}
	return console.Render(c, view.List(list))
}
