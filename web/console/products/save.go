package products

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/products"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
	"github.com/shelflife/shelflife/web/console/internal/edits"
)

func (p Pages) create(c echo.Context) error {
	ctx := c.Request().Context()
	spec := edit.Spec(c, batch.FromForm)
	spec.Mode = batch.Create
	typed, err := edits.ReadOne(c.Request().Form, 0, catalog.EveryField())
	if err != nil {
		return err
	}
	edits.Keep(c.Request().Form, typed)
	done, err := p.Batches.Submit(ctx, spec, formOptions(c), typed.Item(""))
	if err != nil {
		return p.refuse(c, view.Product{}, err)
	}
	if done.State == batch.AwaitingApproval {
		return console.Redirect(c, change.BatchURL(done.ID))
	}
	created, err := p.Batches.Versions(ctx, done.ID, 0, 1)
	if err != nil {
		return done.FailedAfter(err)
	}
	return console.Done(c, change.ProductURL(created[0].ProductID), i18n.Say("The product has been created."))
}

func (p Pages) save(c echo.Context) error {
	ctx := c.Request().Context()
	product, err := p.productAt(c)
	if err != nil {
		return err
	}
	editor, form := view.Product{Listing: product}, c.Request().Form
	if editor.Declared, err = p.Products.DeclaredFields(ctx); err != nil {
		return err
	}
	typed, err := edits.ReadOne(form, product.ID, catalog.EveryField())
	if err != nil {
		return err
	}
	if typed.Version < 1 {
		return problem.Malformed("version_missing", "The form does not say which version it is for. Open the product again.")
	}
	typed.Fill(form, editor.StoredForm().Values)
	spec := edit.Spec(c, batch.FromForm)
	if spec.EffectiveAt, err = sale.ParseEffectiveAt(form.Get(batch.FieldEffectiveAt), p.Settings.Current().Location()); err != nil {
		return p.refuse(c, editor, err)
	}
	draft, err := p.Batches.Stage(ctx, spec, batch.ItemsOf(typed.Item(product.Currency)))
	if err == nil && draft.Unchanged > 0 {
		if err := p.Batches.Discard(ctx, draft.ID); err != nil {
			return err
		}
		return console.Done(c, change.ProductURL(product.ID), i18n.Say("There was nothing to save: the product already has these values."))
	}
	if err == nil {
		draft, err = p.Batches.ApplyOrDiscard(ctx, draft.ID, formOptions(c))
	}
	// The batch's page has more to say than that it was saved.
	if err == nil && (draft.State == batch.AwaitingApproval || draft.Kind == batch.PlannedEdit || draft.Followed > 0) {
		return console.Redirect(c, change.BatchURL(draft.ID))
	}
	if err == nil {
		return console.Done(c, change.ProductURL(product.ID), i18n.Say("The product has been saved."))
	}

	if problem.HasCode(err, batch.CodeStale) {
		var failure error
		if editor, failure = p.catchUp(ctx, typed, editor.Declared, form); failure != nil {
			return failure
		}
	}
	return p.refuse(c, editor, err)
}

// formOptions takes a confirmation only for the price that was warned of.
func formOptions(c echo.Context) batch.Options {
	options := edit.Options(c)
	options.Patience = 0
	options.Confirm = c.FormValue("confirm") == view.Confirmation(c.Request().Form)
	return options
}

// catchUp is for a form that is about to show its conflict. The stored product
// becomes what was seen, so that saving again replaces the other edit on purpose.
func (p Pages) catchUp(ctx context.Context, typed edits.Edit, declared catalog.DeclaredFields, form url.Values) (editor view.Product, err error) {
	versions, err := p.Batches.Past(ctx, typed.ID, chartedVersions)
	if err != nil {
		return editor, err
	}
	editor.Listing, editor.Declared = versions[len(versions)-1].Listing, declared
	if missed := editor.Version - typed.Version; missed > 0 {
		if editor.Missed, err = p.Batches.History(ctx, typed.ID, editor.Version+1, int(min(missed, historyRows))); err != nil {
			return editor, err
		}
	}
	seenObject := typed.Seen[catalog.FieldAttributes.String()]
	if i := slices.IndexFunc(versions, func(v batch.PastVersion) bool { return v.Version == typed.Version }); i >= 0 && typed.Seen == nil {
		dropUntouched(typed.Typed, versions[i].Values, declared)
		seenObject = versions[i].Attributes
	}
	keepOthersKeys(typed.Typed, seenObject, editor.Values)
	stored := editor.StoredForm().Values
	typed.Version, typed.Seen = editor.Version, edits.Texts{}
	for name := range typed.Typed {
		typed.Seen[name] = stored.Get(name)
	}
	typed.Fill(form, stored)
	return editor, nil
}

// dropUntouched is for a form that was sent without its script, and so with every field.
func dropUntouched(typed edits.Texts, seen catalog.Values, declared catalog.DeclaredFields) {
	attributes, _ := catalog.ReadAttributes(seen.Attributes)
	maps.DeleteFunc(typed, func(name, text string) bool {
		if key, ok := catalog.AttributeKey(name); ok {
			field, _ := declared.Of(key)
			return text == field.Text(attributes.Get(key))
		}
		field, _ := catalog.FieldNamed(name)
		values, err := catalog.Patch{field: text}.Apply(seen)
		return err == nil && values == seen
	})
}

// keepOthersKeys lays the keys that were changed in the typed attributes over the
// stored ones. Saving again would else take back every key that others have changed.
func keepOthersKeys(typed edits.Texts, seen string, stored catalog.Values) {
	name := catalog.FieldAttributes.String()
	changes, ok := catalog.DiffAttributes(seen, typed[name])
	merged, isObject := catalog.ReadAttributes(stored.Attributes)
	if typed[name] == "" || seen == "" || !ok || !isObject {
		return
	}
	for _, change := range changes {
		merged.Set(change.Key, change.New)
	}
	stored.Attributes = merged.String()
	typed[name] = view.FormText(stored, catalog.FieldAttributes)
}

func (p Pages) refuse(c echo.Context, shown view.Product, refusal error) error {
	editor, err := p.editorOf(c.Request().Context(), shown.Listing)
	if err != nil {
		return err
	}
	editor.Missed = shown.Missed
	return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return view.Editor(editor, form) })
}
