package admin

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/web"
)

// batchBodyLimit leaves room for the most rows that a batch may have.
const batchBodyLimit = 32 << 20

// Batches is what the routes that make batches need.
type Batches struct {
	Store     *batch.Store
	Sales     *sale.Store
	Publisher *publish.Publisher
	Settings  func() settings.Settings
}

// MountBatches adds the routes that make, read, publish and undo batches.
func (r *Router) MountBatches(b Batches) {
	r.post("/batches", batchBodyLimit, b.create)
	r.list("/batches", b.list, "state")
	r.get("/batches/:id", waitRoutes{b, r}.show)
	r.post("/batches/:id/publish", web.DefaultBodyLimit, waitRoutes{b, r}.publish)
	r.get("/batches/:id/rows", b.listRows)
	r.post("/batches/:id/undo", web.DefaultBodyLimit, b.followUp(b.Store.StageUndo))
	r.post("/sales/:id/end", web.DefaultBodyLimit, b.followUp(b.Sales.StageEnd))
}

func (b Batches) create(c echo.Context) error {
	var request struct {
		batchOptions
		Items json.RawMessage `json:"items"`
	}
	body, err := readJSON(c, &request)
	if err != nil {
		return err
	}
	if err := request.readQuery(c); err != nil {
		return err
	}
	spec, err := b.spec(c, request.batchOptions, body)
	if err != nil {
		return err
	}
	count := 0
	err = eachElement(request.Items, func(json.RawMessage) bool {
		count++
		return count <= b.Store.MaxRows()
	})
	if err = errors.Join(err, b.Store.CheckSize(count)); err != nil {
		return err
	}
	draft, err := b.Store.Stage(c.Request().Context(), spec, streamItems(request.Items))
	if err != nil {
		return err
	}
	return b.conclude(c, draft, request.batchOptions)
}

// followUp handles a route whose batch is worked out from the :id alone.
func (b Batches) followUp(stage func(context.Context, batch.Spec, int64) (batch.Batch, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := web.ID(c)
		if err != nil {
			return err
		}
		var options batchOptions
		body, err := readJSON(c, &options)
		if err = errors.Join(err, options.readQuery(c)); err != nil {
			return err
		}
		if options.StartsAt != "" || options.EndsAt != "" {
			return problem.Invalid("not_timed", "This happens at once, so it takes no starts_at or ends_at.").On("starts_at")
		}
		if options.EffectiveAt != "" {
			return problem.Invalid("not_timed", "This happens at once, so it takes no effective_at.").On(batch.FieldEffectiveAt)
		}
		spec, err := b.spec(c, options, body)
		if err != nil {
			return err
		}
		draft, err := stage(c.Request().Context(), spec, id)
		if err != nil {
			return err
		}
		return b.conclude(c, draft, options)
	}
}

// conclude applies a draft, or for a dry run shows and discards it, and answers.
func (b Batches) conclude(c echo.Context, draft batch.Batch, options batchOptions) error {
	ctx := c.Request().Context()
	if options.DryRun {
		preview, err := b.preview(ctx, draft, options.apply(c))
		if err = errors.Join(err, b.Store.Discard(ctx, draft.ID)); err != nil {
			return err
		}
		return c.JSON(http.StatusOK, preview)
	}
	applied, err := b.Store.ApplyOrDiscard(ctx, draft.ID, options.apply(c))
	if err != nil {
		return refuse(c, err)
	}
	return b.answer(c, applied)
}

// answer sends a batch that has been applied, or is on its way to that.
func (b Batches) answer(c echo.Context, applied batch.Batch) error {
	c.Response().Header().Set("Location", Prefix+"/batches/"+strconv.FormatInt(applied.ID, 10))
	answer, err := b.describe(c.Request().Context(), applied)
	if err != nil {
		return applied.FailedAfter(err)
	}
	if !applied.State.Committed() {
		return c.JSON(http.StatusAccepted, answer)
	}
	return c.JSON(http.StatusCreated, answer)
}

func (b Batches) listRows(c echo.Context) error {
	found, err := b.find(c)
	if err != nil {
		return err
	}
	var filter batch.RowFilter
	switch c.QueryParam("only") {
	case "":
	case "changes":
		filter.Outcomes = batch.Effective()
	case "errors":
		filter.Outcomes = batch.Faulty()
	default:
		return problem.Malformed("unknown_choice", "This must be changes or errors.").On("only")
	}
	var offset uint64
	if text := c.QueryParam("offset"); text != "" {
		if offset, err = strconv.ParseUint(text, 10, 31); err != nil {
			return problem.Malformed("wrong_type", "This must be a whole number, 0 or more.").On("offset")
		}
	}
	rows, err := b.Store.Rows(c.Request().Context(), found.ID, filter, int(offset), rowsPerAnswer+1)
	if err != nil {
		return err
	}
	page := struct {
		Items      []rowJSON `json:"items"`
		NextOffset uint64    `json:"next_offset,omitempty"`
	}{Items: rowsJSON(c.Request().Context(), rows[:min(len(rows), rowsPerAnswer)])}
	if len(rows) > rowsPerAnswer {
		page.NextOffset = offset + rowsPerAnswer
	}
	return c.JSON(http.StatusOK, page)
}

func (b Batches) find(c echo.Context) (batch.Batch, error) {
	id, err := web.ID(c)
	if err != nil {
		return batch.Batch{}, err
	}
	return b.Store.Get(c.Request().Context(), id)
}
