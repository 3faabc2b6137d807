package products

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
	"golang.org/x/text/width"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/products"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

// stageRule leads to the preview. The form stays in the browser if it is refused.
func (p Pages) stageRule(c echo.Context) error {
	ctx, form := c.Request().Context(), c.Request().PostForm
	spec, rule := edit.Spec(c, batch.FromRule), parseRule(form)
	if strings.TrimSpace(spec.Note) == "" {
		spec.Note = catalog.Excerpt(view.Describe(ctx, rule.Price))
	}
	selection, err := p.parseSelection(ctx, form)
	if err = errors.Join(err, p.parsePeriod(form, &spec)); err != nil {
		return console.Refuse(c, err, view.RuleProblems)
	}
	draft, err := p.Batches.StageRule(ctx, spec, selection, rule)
	if err != nil {
		return console.Refuse(c, err, view.RuleProblems)
	}
	return console.Redirect(c, change.BatchURL(draft.ID))
}

// parseSelection reads ticked ids, or else the list's own query and the ids
// that were unticked.
func (p Pages) parseSelection(ctx context.Context, form url.Values) (selection batch.Selection, err error) {
	if !form.Has("matching") {
		selection.IDs, err = parseIDs(form.Get("ids"))
		return selection, err
	}
	query, err := url.ParseQuery(form.Get("matching"))
	if err != nil {
		return selection, problem.Malformed("selection_unreadable", "The selection could not be read. Select the products again.")
	}
	filter, err := p.filterOf(ctx, query)
	if err != nil {
		return selection, err
	}
	selection.Filter = &filter
	selection.Except, err = parseIDs(form.Get("except"))
	return selection, err
}

func parseRule(form url.Values) batch.Rule {
	// An input method for Chinese may type full-width digits and its own full stop.
	number := func(name string) string {
		return strings.TrimSpace(width.Fold.String(strings.ReplaceAll(form.Get(name), "。", ".")))
	}
	rule := batch.Rule{Set: catalog.Patch{}, Price: batch.PriceRule{
		Op: batch.Op(form.Get("op")), Value: number("value"), Ending: number("ending"), Rounding: batch.Rounding(form.Get("rounding")),
	}}
	for field := range catalog.FieldsWith(catalog.ForRules).Each() {
		if text := strings.TrimSpace(form.Get(field.String())); text != "" {
			rule.Set[field] = text
		}
	}
	if form.Get("clear_tag") != "" {
		rule.Set[catalog.FieldCampaignTag] = ""
	}
	rule.Attributes = ruleAttributes(form)
	// The form always shows an operation, but without a number it was not meant.
	if rule.Price.Value == "" && (len(rule.Set)+len(rule.Attributes) > 0 || rule.Price.Ending != "") {
		rule.Price.Op = batch.KeepPrice
	}
	return rule
}

// ruleAttributes reads the values that a rule gives the shop's own fields.
func ruleAttributes(form url.Values) map[string]string {
	texts := map[string]string{}
	for name := range form {
		if key, ok := catalog.AttributeKey(name); ok && strings.TrimSpace(form.Get(name)) != "" {
			texts[key] = form.Get(name)
		}
	}
	if key := form.Get(view.ClearsAttribute); key != "" {
		texts[key] = ""
	}
	return texts
}

// parsePeriod makes spec a timed sale, if the form asks for one.
func (p Pages) parsePeriod(form url.Values, spec *batch.Spec) error {
	if form.Get("timed") == "" {
		return nil
	}
	var err error
	if spec.StartsAt, spec.EndsAt, err = sale.ParsePeriod(form.Get("starts_at"), form.Get("ends_at"), p.Settings.Current().Location()); err != nil {
		return err
	}
	if spec.StartsAt == nil && spec.EndsAt == nil {
		return problem.Invalid("required", "A timed sale needs a start, an end, or both.").On("starts_at")
	}
	return nil
}
