package products

import (
	"context"
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/products"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

func (p Pages) create(c echo.Context) error {
	ctx := c.Request().Context()
	spec := edit.Spec(c, batch.FromForm)
	spec.Mode = batch.Create
	done, err := p.Batches.Submit(ctx, spec, formOptions(c), formItem(c, 0, 0))
	if err != nil {
		return p.refuse(c, view.Product{}, err)
	}
	created, err := p.Batches.Versions(ctx, done.ID, 0, 1)
	if err != nil {
		return err
	}
	return console.Done(c, change.ProductURL(created[0].ProductID), i18n.Say("The product has been created."))
}

func (p Pages) save(c echo.Context) error {
	ctx := c.Request().Context()
	product, err := p.productAt(c)
	if err != nil {
		return err
	}
	seen, err := strconv.ParseInt(c.FormValue("version"), 10, 64)
	if err != nil || seen < 1 {
		return problem.Malformed("version_missing", "The form does not say which version it is for. Open the product again.")
	}
	draft, err := p.Batches.Stage(ctx, edit.Spec(c, batch.FromForm), batch.ItemsOf(formItem(c, product.ID, seen)))
	if err == nil && draft.Unchanged > 0 {
		if err := p.Batches.Discard(ctx, draft.ID); err != nil {
			return err
		}
		return console.Done(c, change.ProductURL(product.ID), i18n.Say("There was nothing to save: the product already has these values."))
	}
	if err == nil {
		_, err = p.Batches.ApplyOrDiscard(ctx, draft.ID, formOptions(c))
	}
	if err == nil {
		return console.Done(c, change.ProductURL(product.ID), i18n.Say("The product has been saved."))
	}

	editor := view.Product{Listing: product}
	if problem.HasCode(err, batch.CodeStale) {
		var failure error
		if editor, failure = p.catchUp(ctx, product.ID, seen, c.Request().Form); failure != nil {
			return failure
		}
	}
	return p.refuse(c, editor, err)
}

func formItem(c echo.Context, id, version int64) batch.Item {
	typed := catalog.Patch{}
	for field := range catalog.EveryField().Each() {
		typed[field] = c.FormValue(field.String())
	}
	currency, _ := catalog.ParseCurrency(typed[catalog.FieldCurrency]) // staging reports a bad one
	return edit.Item(id, version, typed, currency)
}

// formOptions takes a confirmation only for the price that was warned of.
func formOptions(c echo.Context) batch.Options {
	options := edit.Options(c)
	options.Patience = 0
	options.Confirm = c.FormValue("confirm") == view.Confirmation(c.Request().Form)
	return options
}

// catchUp brings a stale form up to the stored version. What was typed stays,
// and fields that were left alone take the other edits' values, so that saving
// again does not take those edits back.
func (p Pages) catchUp(ctx context.Context, id, seen int64, form url.Values) (editor view.Product, err error) {
	versions, err := p.Batches.Past(ctx, id, chartedVersions)
	if err != nil {
		return editor, err
	}
	editor.Listing = versions[len(versions)-1].Listing
	form.Set("version", ui.ID(editor.Version))
	for _, version := range versions {
		if version.Version != seen {
			continue
		}
		for field := range version.Diff(editor.Values).Each() {
			typed, err := catalog.Patch{field: form.Get(field.String())}.Apply(version.Values)
			if err == nil && typed == version.Values {
				form.Set(field.String(), view.FormText(editor.Values, field))
			}
		}
	}
	editor.Missed, err = p.Batches.History(ctx, id, 0, int(min(max(editor.Version-seen, 1), historyRows)))
	return editor, err
}

func (p Pages) refuse(c echo.Context, shown view.Product, refusal error) error {
	editor, err := p.editorOf(c.Request().Context(), shown.Listing)
	if err != nil {
		return err
	}
	editor.Missed = shown.Missed
	return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return view.Editor(editor, form) })
}
