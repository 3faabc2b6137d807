package catalog

import (
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/internal/problem"
)

// Amount is money in its currency's minor unit: 1999 is 19.99 yuan, or 1,999 yen.
type Amount int64

const amountDigits = 15

// MaxAmount is the highest price.
const MaxAmount Amount = 1e15 - 1

// Format writes an amount as a plain decimal, such as 19.99.
func (c Currency) Format(amount Amount) string {
	if amount < 0 {
		return "-" + c.Format(-amount)
	}
	text, places := strconv.FormatInt(int64(amount), 10), c.Digits()
	if places == 0 {
		return text
	}
	text = strings.Repeat("0", max(0, places+1-len(text))) + text
	return text[:len(text)-places] + "." + text[len(text)-places:]
}

// Parse reads a plain decimal, such as 19.99. It never rounds: a number that is
// not exact in the minor unit is refused.
func (c Currency) Parse(text string) (Amount, *problem.Error) {
	whole, fraction, err := SplitDecimal(text)
	if err != nil {
		return 0, err
	}
	places := c.Digits()
	switch {
	case len(fraction) > places && places == 0:
		return 0, problem.Invalid("too_many_decimals", "%s has decimal places, and %s has none.", Excerpt(text), string(c))
	case len(fraction) > places:
		return 0, problem.Invalid("too_many_decimals", "%s has too many decimal places: %s has %s.", Excerpt(text), string(c), strconv.Itoa(places))
	case len(whole)+places > amountDigits:
		return 0, problem.Invalid("out_of_range", "%s is above the highest price, %s.", Excerpt(text), c.Format(MaxAmount))
	}
	var amount Amount
	for _, digit := range whole + fraction + strings.Repeat("0", places-len(fraction)) {
		amount = amount*10 + Amount(digit-'0')
	}
	return amount, nil
}

// SplitDecimal checks that text is a plain decimal of zero or more, and returns
// its digits before and after the point, without leading or trailing zeros.
func SplitDecimal(text string) (whole, fraction string, err *problem.Error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return "", "", problem.Invalid("required", "A number is needed, such as 19.99.")
	}
	unsigned, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ = strings.Cut(unsigned, ".")
	if digits := whole + fraction; digits == "" || strings.Trim(digits, "0123456789") != "" {
		return "", "", problem.Invalid("not_a_number", "“%s” is not a plain number such as 19.99.", Excerpt(text))
	}
	if negative {
		return "", "", problem.Invalid("negative", "%s is negative: the least allowed is 0.", Excerpt(text))
	}
	return strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0"), nil
}
