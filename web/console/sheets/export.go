package sheets

import (
	"mime"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/catalog/sheet/upload"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console/products"
)

func (p Pages) exportProducts(c echo.Context) error {
	ctx := c.Request().Context()
	viewer := ui.ViewerOf(ctx)
	selection, err := products.ParseSelection(c.QueryParams())
	if err == nil && selection.Filter != nil {
		selection.Filter.Subset, err = p.Views.Subset(ctx, c.QueryParams())
	}
	if err != nil {
		return err
	}
	format, err := startDownload(c, "products-"+viewer.Now.In(viewer.Zone).Format("2006-01-02-1504"))
	if err != nil {
		return err
	}
	_, err = p.Exporter.Selection(ctx, c.Response(), format, selection)
	return err
}

func (p Pages) exportBatch(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	format, err := startDownload(c, "batch-"+ui.ID(id))
	if err != nil {
		return err
	}
	_, err = p.Exporter.Batch(c.Request().Context(), c.Response(), format, id)
	return err
}

func (p Pages) exportProblems(c echo.Context) error {
	ctx := c.Request().Context()
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	origin, err := p.originOf(c, id)
	if err != nil {
		return err
	}
	format, err := startDownload(c, "batch-"+ui.ID(id)+"-problems")
	if err != nil {
		return err
	}
	return p.Importer.WriteProblems(ctx, c.Response(), format, ui.ViewerOf(ctx).Printer, id, origin)
}

// originOf returns nil for a batch that came from no upload, or from one that is gone.
// So it does for a viewer, since any cell of a file may hold a private value.
func (p Pages) originOf(c echo.Context, batchID int64) (*sheet.Origin, error) {
	ctx := c.Request().Context()
	if catalog.Hidden(ctx) != 0 {
		_, err := p.Batches.Get(ctx, batchID)
		return nil, err
	}
	saved, err := p.uploadOf(ctx, batchID)
	if problem.HasCode(err, upload.CodeGone) {
		return nil, nil
	}
	if err != nil || saved.BatchID != batchID { // its choices are a later draft's
		return nil, err
	}
	form, err := url.ParseQuery(saved.Form)
	if err != nil {
		return nil, err
	}
	choices, err := sheet.ParseChoices(form)
	return &sheet.Origin{Content: p.Uploads.Content(ctx, saved), Choices: choices}, err
}

// startDownload sets the headers of a file in the format that the query asks for.
func startDownload(c echo.Context, name string) (table.Format, error) {
	format, err := table.ParseFormat(c.QueryParam("format"))
	if err != nil {
		return "", err
	}
	header := c.Response().Header()
	header.Set("Content-Type", format.ContentType())
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + "." + string(format)}))
	return format, nil
}
