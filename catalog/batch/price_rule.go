package batch

import (
	"errors"
	"math/big"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// PriceRule works out a new price from the present one or the cost, in two steps: Op, and
// then Ending. Its zero value leaves the price alone. Its problems blame the
// fields "op", "value", "ending" and "rounding".
type PriceRule struct {
	Op Op
	// Value is a plain decimal: a percentage, or an amount in each product's own
	// currency. A percentage is rounded to the minor unit, halves upward.
	Value string
	// Ending, if not empty, is what the price must end in: ".99" gives 18.99 or
	// 19.99, "9.90" gives 19.90 or 29.90, and ".00" a whole number.
	Ending   string
	Rounding Rounding
}

// Op is the first step of a PriceRule.
type Op string

// The operations.
const (
	KeepPrice    Op = ""
	SetPrice     Op = "set"
	RaiseAmount  Op = "raise"
	LowerAmount  Op = "lower"
	RaisePercent Op = "raise_percent"
	LowerPercent Op = "lower_percent"
	// SetMargin gives the price of which Value percent is left after the cost.
	SetMargin Op = "margin"
)

// Rounding says which of the two neighbouring prices with the ending to take.
// If there is none below, it is the one above.
type Rounding string

// The roundings.
const (
	Nearest Rounding = "" // and the higher, if they are equally near
	Up      Rounding = "up"
	Down    Rounding = "down"
)

// A percentage has up to four decimal places, so the whole is a million parts.
const (
	percentPlaces = 4
	wholeParts    = 1_000_000
)

// A repricer is a PriceRule that has been checked.
type repricer struct {
	PriceRule
	// parts is the new price as a share of the old, for a percentage. For a margin
	// it is the cost as a share of the new price.
	parts int64
	// endingPlaces is how many places before the point the ending fixes.
	endingPlaces int
}

// compile returns nil for a rule that does nothing.
func (r PriceRule) compile() (*repricer, error) {
	r.Ending = strings.TrimSpace(r.Ending)
	if r.Op == KeepPrice && r.Ending == "" {
		return nil, nil //nolint:nilnil // no rule is no error
	}
	compiled := &repricer{PriceRule: r}
	var problems []error
	note := func(field string, err *problem.Error) {
		if err != nil {
			problems = append(problems, err.On(field))
		}
	}
	var err *problem.Error
	switch r.Op {
	case KeepPrice:
	case SetPrice, RaiseAmount, LowerAmount:
		_, _, err = catalog.SplitDecimal(r.Value)
	case RaisePercent, LowerPercent, SetMargin:
		compiled.parts, err = partsAfter(r.Op, r.Value)
	default:
		note("op", errUnknownChoice(string(r.Op)))
	}
	note("value", err)
	if r.Ending != "" {
		whole, _, err := catalog.SplitDecimal(r.Ending)
		compiled.endingPlaces = len(whole)
		note("ending", err)
	}
	if r.Rounding != Nearest && r.Rounding != Up && r.Rounding != Down {
		note("rounding", errUnknownChoice(string(r.Rounding)))
	}
	return compiled, errors.Join(problems...)
}

func errUnknownChoice(choice string) *problem.Error {
	return problem.Invalid("unknown_choice", "“%s” is not one of the choices.", catalog.Excerpt(choice))
}

func partsAfter(op Op, percent string) (int64, *problem.Error) {
	whole, fraction, err := catalog.SplitDecimal(strings.TrimSuffix(strings.TrimSpace(percent), "%"))
	if err != nil {
		return 0, err
	}
	if len(whole) > 4 || len(fraction) > percentPlaces {
		return 0, problem.Invalid("out_of_range", "A percentage is under 10,000, with at most four decimal places.")
	}
	parts, _ := strconv.ParseInt(whole+fraction+strings.Repeat("0", percentPlaces-len(fraction)), 10, 64)
	switch {
	case op == RaisePercent:
		return wholeParts + parts, nil
	case op == SetMargin && parts >= wholeParts:
		return 0, problem.Invalid("out_of_range", "A margin is a share of the price, so it must be under 100 percent. Twice the cost is a margin of 50.")
	case parts > wholeParts:
		return 0, problem.Invalid("out_of_range", "A price cannot be lowered by more than 100 percent.")
	}
	return wholeParts - parts, nil
}

func (r *repricer) reprice(product catalog.Values) (catalog.Amount, *problem.Error) {
	if r.Op == SetMargin && product.Cost <= 0 {
		return 0, problem.Invalid("cost_missing", "This product has no cost, so a margin cannot set its price.").On("cost")
	}
	currency := product.Currency
	price, err := r.operate(product)
	if err == nil && price >= 0 && r.Ending != "" {
		price, err = r.round(price, currency)
	}
	switch {
	case err != nil:
	case price < 0:
		err = problem.Invalid("negative", "The rule would make the price negative: %s.", currency.Format(price))
	case price > catalog.MaxAmount:
		err = problem.Invalid("out_of_range", "The rule would take the price above the highest, %s.", currency.Format(catalog.MaxAmount))
	default:
		return price, nil
	}
	return 0, err.On("price")
}

// contradictedBy reports whether a rule to raise prices has lowered one, or the reverse.
func (r *repricer) contradictedBy(before, after catalog.Amount) bool {
	switch r.Op {
	case RaiseAmount, RaisePercent:
		return after < before
	case LowerAmount, LowerPercent:
		return after > before
	default:
		return false
	}
}

func (r *repricer) operate(product catalog.Values) (catalog.Amount, *problem.Error) {
	price := product.Price
	switch r.Op {
	case KeepPrice:
		return price, nil
	case RaisePercent, LowerPercent:
		return scale(price, r.parts, wholeParts), nil
	case SetMargin:
		return scale(product.Cost, wholeParts, r.parts), nil
	}
	amount, err := product.Currency.Parse(r.Value)
	switch r.Op {
	case RaiseAmount:
		return price + amount, err
	case LowerAmount:
		return price - amount, err
	default:
		return amount, err
	}
}

// scale multiplies an amount by a fraction, halves upward. A result too large for
// an Amount comes back as another that no ending can round down to a valid price.
func scale(amount catalog.Amount, numerator, denominator int64) catalog.Amount {
	scaled := times(amount, numerator)
	scaled.Add(scaled, big.NewInt(denominator/2))
	if scaled.Div(scaled, big.NewInt(denominator)); !scaled.IsInt64() {
		return 10 * catalog.MaxAmount
	}
	return min(catalog.Amount(scaled.Int64()), 10*catalog.MaxAmount)
}

func (r *repricer) round(price catalog.Amount, currency catalog.Currency) (catalog.Amount, *problem.Error) {
	ending, err := currency.Parse(r.Ending)
	if err != nil || price <= ending {
		return ending, err
	}
	step := catalog.Amount(1)
	for range r.endingPlaces + currency.Digits() {
		step *= 10
	}
	past := (price - ending) % step
	if past == 0 || r.Rounding == Down || (r.Rounding == Nearest && 2*past < step) {
		return price - past, nil
	}
	return price - past + step, nil
}
