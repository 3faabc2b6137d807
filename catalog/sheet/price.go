package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// NumberFormat says which mark stands before the decimals.
type NumberFormat string

// The number formats.
const (
	// Unconfirmed reads 12.50, 19,90, 1,299.00 and 1.299,00, and refuses 1.234 and 1,234.
	Unconfirmed  NumberFormat = ""
	DecimalPoint NumberFormat = "point" // 1,234.56
	DecimalComma NumberFormat = "comma" // 1.234,56
)

// Price is a price as a person wrote it, before its currency is known.
type Price struct {
	// Decimal is digits with an optional point, and no zero that can be left out.
	Decimal string
	// Sign is the currency's sign or code, if one stood beside the number.
	Sign Sign
}

// maxPriceBytes is far above any price, even in full-width digits.
const maxPriceBytes = 100

var (
	signAndNumber = regexp.MustCompile(`^([^\d]*?) ?([.,]?\d(?:[\d.,' ]*\d)?(?:[eE][+-]?\d{1,2})?)(?:[.,]-{1,2}|\.)? ?(\D*)$`)
	exponent      = regexp.MustCompile(`^(\d)(?:\.(\d+))?[eE]([+-]?\d+)$`)
	// Digits are grouped in threes, or the Indian way: 12,34,567.
	grouped         = regexp.MustCompile(`^[1-9](\d{0,2}(_\d{3})+|\d?(_\d\d)+_\d{3})$`)
	ambiguousNumber = regexp.MustCompile(`^(\d*,\d{3,}|[1-9]\d{0,2}\.\d{3})$`)
	lookalikes      = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'", "。", ".", "−", "-")
)

// ParsePrice reads a price with its grouping marks, currency sign, spaces and
// full-width digits. It refuses whatever could be read in two ways.
func ParsePrice(text string, format NumberFormat) (Price, *problem.Error) {
	if len(text) > maxPriceBytes {
		return Price{}, errNotAPrice(text)
	}
	plain := strings.TrimSpace(lookalikes.Replace(width.Fold.String(text)))
	parts := signAndNumber.FindStringSubmatch(plain)
	if parts == nil {
		return Price{}, errNotAPrice(text)
	}
	before, number, after := parts[1], parts[2], parts[3]
	if strings.ContainsAny(before, "-(") {
		return Price{}, problem.Invalid("negative_price", "%s is negative, which a price cannot be.", text)
	}
	sign, ok := combineSigns(before, after)
	// In "Fr.50" the point may end the sign or begin the number.
	if !ok || (len(before) > 1 && isLetter(before[len(before)-1]) && strings.HasPrefix(plain, before+".")) {
		return Price{}, errNotAPrice(text)
	}
	decimal, err := parseNumber(number, format, text)
	return Price{Decimal: decimal, Sign: sign}, err
}

// In returns the decimal if the price may be in currency.
func (p Price) In(currency catalog.Currency) (string, *problem.Error) {
	if p.Sign != "" && !slices.Contains(p.Sign.Currencies(), currency) {
		return "", problem.Invalid("other_currency", "The price is in %s, but the product is sold in %s.", string(p.Sign), string(currency))
	}
	return p.Decimal, nil
}

func parseNumber(number string, format NumberFormat, text string) (string, *problem.Error) {
	if format == DecimalComma && strings.ContainsAny(number, "eE") {
		number = strings.Replace(number, ",", ".", 1)
	}
	if parts := exponent.FindStringSubmatch(number); parts != nil {
		power, _ := strconv.Atoi(parts[3]) // at most two digits
		return shiftPoint(parts[1]+parts[2], 1+power), nil
	}
	if format == Unconfirmed {
		if ambiguousNumber.MatchString(number) {
			return "", problem.Invalid("ambiguous_price", "%s is ambiguous: its mark may stand before decimals or between thousands. Choose the number format.", text)
		}
		asPoint, pointOK := readDecimal(number, ".", ",")
		asComma, commaOK := readDecimal(number, ",", ".")
		switch {
		case pointOK:
			return asPoint, nil
		case commaOK:
			return asComma, nil
		}
		return "", errNotAPrice(text)
	}
	point, group, example := ".", ",", "1,234.56"
	if format == DecimalComma {
		point, group, example = ",", ".", "1.234,56"
	}
	if decimal, ok := readDecimal(number, point, group); ok {
		return decimal, nil
	}
	return "", problem.Invalid("wrong_number_format", "%s does not fit the chosen number format, %s.", text, example)
}

func readDecimal(number, point, group string) (decimal string, ok bool) {
	whole, fraction, _ := strings.Cut(number, point)
	if !isDigits(whole) {
		at := strings.IndexAny(whole, group+" '")
		if at < 0 || !grouped.MatchString(strings.ReplaceAll(whole, whole[at:at+1], "_")) {
			return "", false
		}
		whole = strings.ReplaceAll(whole, whole[at:at+1], "")
	}
	return shiftPoint(whole+fraction, len(whole)), isDigits(fraction)
}

// shiftPoint writes digits with the point at an index, which may lie outside them.
func shiftPoint(digits string, point int) string {
	digits = strings.Repeat("0", max(0, -point)) + digits + strings.Repeat("0", max(0, point-len(digits)))
	point = max(0, point)
	whole, fraction := strings.TrimLeft(digits[:point], "0"), strings.TrimRight(digits[point:], "0")
	if whole == "" {
		whole = "0"
	}
	if fraction == "" {
		return whole
	}
	return whole + "." + fraction
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

func isLetter(b byte) bool { return (b|' ') >= 'a' && (b|' ') <= 'z' }

func errNotAPrice(text string) *problem.Error {
	return problem.Invalid("not_a_price", "“%s” is not a price.", catalog.Excerpt(text))
}
