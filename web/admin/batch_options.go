package admin

import (
	"crypto/sha256"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
)

// patience is how long a request waits for an apply before it answers 202.
const patience = 5 * time.Second

// batchOptions are the options of every route that makes a batch. They may come
// in the body or in the query.
type batchOptions struct {
	Note       string `json:"note"`
	DryRun     bool   `json:"dry_run"`
	Confirm    bool   `json:"confirm"`
	SkipErrors bool   `json:"skip_errors"`
	PublishNow *bool  `json:"publish_now"`
	StartsAt   string `json:"starts_at"`
	EndsAt     string `json:"ends_at"`
	Upsert     bool   `json:"upsert"`
	Currency   string `json:"currency"`

	EffectiveAt string `json:"effective_at"`
}

// readQuery sets the options that the query gives. It refuses any parameter
// that is neither an option nor one of the route's own.
func (o *batchOptions) readQuery(c echo.Context, own ...string) error {
	texts := map[string]*string{"note": &o.Note, "starts_at": &o.StartsAt, "ends_at": &o.EndsAt, "currency": &o.Currency, "effective_at": &o.EffectiveAt}
	switches := map[string]*bool{"dry_run": &o.DryRun, "confirm": &o.Confirm, "skip_errors": &o.SkipErrors, "upsert": &o.Upsert}
	query := c.QueryParams()
	if query.Has("publish_now") {
		o.PublishNow = new(bool)
		switches["publish_now"] = o.PublishNow
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(query)) {
		value := query.Get(name)
		switch {
		case texts[name] != nil:
			*texts[name] = value
		case switches[name] != nil:
			on, err := strconv.ParseBool(value)
			if *switches[name] = on || value == ""; err != nil && value != "" {
				problems = append(problems, errWantSwitch().On(name))
			}
		case !slices.Contains(own, name):
			problems = append(problems, errUnknownField(name))
		}
	}
	return errors.Join(problems...)
}

// spec describes the batch that the request asks for. The body, or a hash of
// it, tells a repeated request from another under the same Idempotency-Key.
func (b Batches) spec(c echo.Context, options batchOptions, body []byte) (batch.Spec, error) {
	spec := batch.Spec{Actor: actor(c), Source: batch.FromAPI, Note: options.Note, Currency: options.Currency, OnlyFields: callerOf(c).onlyFields}
	spec.Maker = callerOf(c).maker
	if options.Upsert {
		spec.Mode = batch.Upsert
	}
	if key := c.Request().Header.Get("Idempotency-Key"); key != "" && !options.DryRun {
		sum := sha256.Sum256(body)
		spec.Key, spec.Request = key, c.Request().URL.Path+"?"+c.QueryParams().Encode()+string(sum[:])
	}
	var badPeriod, badTime error
	spec.StartsAt, spec.EndsAt, badPeriod = sale.ParsePeriod(options.StartsAt, options.EndsAt, b.Settings().Location())
	spec.EffectiveAt, badTime = sale.ParseEffectiveAt(options.EffectiveAt, b.Settings().Location())
	return spec, errors.Join(badPeriod, badTime)
}

func (o batchOptions) apply(c echo.Context) batch.Options {
	return batch.Options{
		Confirm: o.Confirm, SkipErrors: o.SkipErrors, PublishNow: o.PublishNow, Patience: patience, OnlyFields: callerOf(c).onlyFields,
	}
}
