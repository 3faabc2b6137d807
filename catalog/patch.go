package catalog

import (
	"errors"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/internal/problem"
)

// Patch holds new values as they were typed, by field, in the form that
// Values.Text returns. A field that is absent stays as it is. An empty text
// clears a Clearable field.
type Patch map[Fields]string

// Fields returns the fields that the patch gives.
func (p Patch) Fields() Fields {
	var given Fields
	for field := range p {
		given |= field
	}
	return given
}

// Apply returns current with the patch's values, or a problem for each field
// at fault. A new product is a patch applied to Blank.
func (p Patch) Apply(current Values) (Values, error) {
	next := current
	var problems []error
	var failed Fields
	set := func(fields Fields) {
		for field := range fields.Each() {
			if err := next.set(field, p[field]); err != nil {
				problems = append(problems, err.On(field.String()))
				failed |= field
			}
		}
	}
	given, money := p.Fields(), FieldsWith(Money)
	set(given &^ money)
	if next.Currency != "" && !failed.Has(FieldCurrency) {
		set(given & money)
	}

	if current.SKU == "" {
		for field := range (FieldsWith(Required) &^ given).Each() {
			problems = append(problems, problem.Invalid("required", "A new product needs a value for %s.", field.String()).On(field.String()))
		}
	} else if next.Currency != current.Currency && !failed.Has(FieldCurrency) {
		// The stored number would silently mean another sum.
		for field := range (money &^ current.Unset() &^ given).Each() {
			problems = append(problems, problem.Invalid("required", "The currency changes to %s, so give this amount again.", string(next.Currency)).On(field.String()))
		}
	}
	if problems != nil {
		return current, errors.Join(problems...)
	}
	return next, nil
}

// Check finds what is wrong with the patch whichever product it is meant for.
func (p Patch) Check() error {
	var problems []error
	for field := range p.Fields().Each() {
		var err *problem.Error
		if field.Is(Money) && !clears(field, p[field]) {
			_, _, err = SplitDecimal(p[field]) // the currency is not known yet
		} else {
			err = new(Values).set(field, p[field])
		}
		if err != nil {
			problems = append(problems, err.On(field.String()))
		}
	}
	return errors.Join(problems...)
}

func (v *Values) set(field Fields, text string) *problem.Error {
	if clears(field, text) {
		*v = v.With(field, Blank())
		return nil
	}
	return field.spec().parse(v, text)
}

func clears(field Fields, text string) bool {
	return strings.TrimSpace(text) == "" && field.Is(Clearable)
}

func parseWeight(text string) (int, *problem.Error) {
	weight, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || weight < 0 || weight > MaxWeight {
		return 0, problem.Invalid("out_of_range", "“%s” is not a whole number from 0 to %s.", Excerpt(text), strconv.Itoa(MaxWeight))
	}
	return weight, nil
}

func parseSwitch(text string) (bool, *problem.Error) {
	on, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(text)))
	if err != nil {
		return false, problem.Invalid("not_a_switch", "“%s” is neither true nor false.", Excerpt(text))
	}
	return on, nil
}

func parseStatus(text string) (Status, *problem.Error) {
	status := Status(strings.ToLower(strings.TrimSpace(text)))
	if status != OnSale && status != Withdrawn {
		return "", problem.Invalid("unknown_status", "“%s” is neither on_sale nor withdrawn.", Excerpt(text))
	}
	return status, nil
}
