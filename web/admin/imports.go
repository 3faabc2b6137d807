package admin

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/internal/problem"
)

// MountImports adds the route that makes a batch from a file.
func (r *Router) MountImports(batches Batches, importer *sheet.Importer) {
	r.post("/imports", sheet.MaxUploadBytes, imports{batches: batches, importer: importer}.create)
}

type imports struct {
	batches  Batches
	importer *sheet.Importer
}

func (i imports) create(c echo.Context) error {
	var options batchOptions
	choices, err := sheet.ParseChoices(c.QueryParams())
	if err = errors.Join(err, options.readQuery(c, sheet.Options()...)); err != nil {
		return err
	}
	if options.Upsert && choices.Purpose == sheet.Costs {
		return problem.Invalid("costs_create", "A file of costs cannot create products.").On("upsert")
	}
	if options.Upsert {
		choices.Purpose = sheet.Upsert
	}
	spec, err := i.batches.spec(c, options, nil) // the importer adds the file's digest
	if err != nil {
		return err
	}
	body := stallReader{body: c.Request().Body, connection: http.NewResponseController(c.Response())}
	draft, _, err := i.importer.Stage(c.Request().Context(), body, choices, spec)
	if err != nil {
		return err
	}
	return i.batches.conclude(c, draft, options)
}
