package admin

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/changelog"
)

const defaultChanges = 500

type changeJSON struct {
	ID           int64            `json:"id"`
	SKU          string           `json:"sku"`
	Version      int64            `json:"version"`
	Price        string           `json:"price"`
	RegularPrice string           `json:"regular_price"`
	Currency     catalog.Currency `json:"currency"`
	Status       catalog.Status   `json:"status"`
	BatchID      int64            `json:"batch_id"`
	Cause        changelog.Cause  `json:"cause"`
}

type changesJSON struct {
	Items []changeJSON `json:"items"`
	Next  string       `json:"next"`
}

// MountChanges adds the feed of the change log.
func (r *Router) MountChanges(log *changelog.Log) {
	r.get("/changes", func(c echo.Context) error {
		limit, err := limitOf(c, defaultChanges, maxPerPage)
		if err = errors.Join(err, onlyParams(c, "after", "limit", "wait")); err != nil {
			return err
		}
		waiting, done, err := r.startWait(c)
		if err != nil {
			return err
		}
		defer done()
		page, err := feed{log, limit}.page(c.Request().Context(), waiting, c.QueryParam("after"))
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, describeChanges(page))
	})
}

// A feed answers one request.
type feed struct {
	log   *changelog.Log
	limit int
}

// page returns no changes only at the end of the log, and once waiting has ended.
func (f feed) page(ctx, waiting context.Context, after string) (page changelog.Page, err error) {
	switch after {
	case "now":
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		page.Next, err = f.log.Head(ctx)
		return page, err
	case "":
	default:
		if page.Next, err = changelog.ParseCursor(after); err != nil {
			return page, err
		}
	}
	for {
		if page, err = f.read(ctx, page.Next); err != nil || len(page.Changes) > 0 {
			return page, err
		}
		if page.More {
			continue
		}
		if waiting.Err() == nil {
			err = f.log.Wait(waiting, page.Next)
		}
		select {
		case <-waiting.Done():
			return page, nil
		default:
		}
		if err != nil {
			return page, err
		}
	}
}

func (f feed) read(ctx context.Context, after changelog.Cursor) (changelog.Page, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	return f.log.Read(ctx, after, f.limit)
}

func describeChanges(page changelog.Page) changesJSON {
	answer := changesJSON{Items: make([]changeJSON, len(page.Changes)), Next: page.Next.String()}
	for i, c := range page.Changes {
		answer.Items[i] = changeJSON{
			ID: c.ID, SKU: c.SKU, Version: c.Version, Price: c.InForce.PriceText(), RegularPrice: c.PriceText(),
			Currency: c.Currency, Status: c.Status, BatchID: c.BatchID, Cause: c.Cause,
		}
	}
	return answer
}
