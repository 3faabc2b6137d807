package admin

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/web"
)

// batchPoll is how often a waiting request reads its batch, which any instance may move on.
const batchPoll = 200 * time.Millisecond

// waitRoutes are the routes that answer with a batch as it stands, and take ?wait=.
type waitRoutes struct {
	batches Batches
	router  *Router
}

func (w waitRoutes) show(c echo.Context) error {
	waiting, done, err := w.router.startWait(c)
	if err != nil {
		return err
	}
	defer done()
	return w.answer(waiting, c)
}

func (w waitRoutes) publish(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if _, err := readJSON(c, &struct{}{}); err != nil {
		return err
	}
	waiting, done, err := w.router.startWait(c)
	if err != nil {
		return err
	}
	defer done()
	if err := w.batches.Publisher.PublishNow(c.Request().Context(), id, actor(c)); err != nil {
		return err
	}
	return w.answer(waiting, c)
}

// answer sends the batch once it has come to rest, or waiting has ended.
func (w waitRoutes) answer(waiting context.Context, c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	request := c.Request().Context()
	found, err := w.read(request, id)
	for err == nil && !atRest(found.State) && waiting.Err() == nil {
		_ = loop.Sleep(waiting, batchPoll) // cut short, it is still followed by a last read
		found, err = w.read(request, id)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(request, readTimeout)
	defer cancel()
	answer, err := w.batches.describe(ctx, found)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, answer)
}

func (w waitRoutes) read(ctx context.Context, id int64) (batch.Batch, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	return w.batches.Store.Get(ctx, id)
}

func atRest(state batch.State) bool {
	return state == batch.Visible || state == batch.Failed || state == batch.Rejected || state == batch.Discarded
}
