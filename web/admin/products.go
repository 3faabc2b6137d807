package admin

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/web"
)

type productRoutes struct {
	products *catalog.Store
	batches  Batches
}

// MountProducts adds the routes that create and read single products.
func (r *Router) MountProducts(products *catalog.Store, batches Batches) {
	routes := productRoutes{products, batches}
	r.post("/products", web.DefaultBodyLimit, routes.create)
	r.get("/products/:id", routes.show)
}

func (r productRoutes) show(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	return r.answer(c, http.StatusOK, id, 0)
}

func (r productRoutes) create(c echo.Context) error {
	ctx := c.Request().Context()
	var raw rawItem
	var options batchOptions
	body, err := readJSON(c, &raw)
	if err = errors.Join(err, options.takeFrom(raw), options.readQuery(c)); err != nil {
		return err
	}
	if options.Upsert || options.SkipErrors {
		return problem.Invalid("not_for_one", "upsert and skip_errors are options of POST /admin/v1/batches.")
	}
	spec, err := r.batches.spec(c, options, body)
	if err != nil {
		return err
	}
	spec.Mode = batch.Create
	draft, err := r.batches.Store.Stage(ctx, spec, batch.ItemsOf(raw.item()))
	if err != nil {
		return err
	}
	if options.DryRun {
		return r.batches.conclude(c, draft, options)
	}
	toTheEnd := options.apply(c)
	toTheEnd.Patience = 0
	applied, err := r.batches.Store.ApplyOrDiscard(ctx, draft.ID, toTheEnd)
	if err != nil {
		return err
	}
	if applied.State == batch.AwaitingApproval {
		return r.batches.answer(c, applied)
	}
	created, err := r.batches.Store.Versions(ctx, draft.ID, 0, 1)
	if err != nil {
		return applied.FailedAfter(err)
	}
	c.Response().Header().Set("Location", Prefix+"/products/"+strconv.FormatInt(created[0].ProductID, 10))
	return applied.FailedAfter(r.answer(c, http.StatusCreated, created[0].ProductID, draft.ID))
}

// takeFrom moves the options that stand among a product's fields out of them.
func (o *batchOptions) takeFrom(product rawItem) error {
	for name, into := range map[string]any{"note": &o.Note, "confirm": &o.Confirm, "dry_run": &o.DryRun, "publish_now": &o.PublishNow} {
		if value, given := product[name]; given {
			if err := json.Unmarshal(value, into); err != nil {
				return explainJSON(err).On(name)
			}
			delete(product, name)
		}
	}
	return nil
}

// answer sends a product, with the batch that has just created it, if any.
func (r productRoutes) answer(c echo.Context, status int, id, batchID int64) error {
	p, err := r.products.Get(c.Request().Context(), id)
	if err != nil {
		return err
	}
	answer := productJSON(c.Request().Context(), p.Product)
	if batchID != 0 {
		answer["batch_id"] = strconv.AppendInt(nil, batchID, 10)
	}
	return c.JSON(status, answer)
}

func productJSON(ctx context.Context, p catalog.Product) map[string]json.RawMessage {
	object := fieldsJSON(ctx, p.Values, catalog.EveryField())
	object["id"], object["version"] = strconv.AppendInt(nil, p.ID, 10), strconv.AppendInt(nil, p.Version, 10)
	object["updated_at"] = jsonString(instant(p.UpdatedAt).String())
	return object
}
