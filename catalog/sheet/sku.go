package sheet

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

var (
	// People and programs write '00417, `00417 or ="00417" to keep a spreadsheet
	// from taking a SKU for a number.
	wrappedSKU = regexp.MustCompile("^(?:=?[\"“](.+)[\"”]|['‘’`](.+?)['’]?)$")
	// A spreadsheet writes a long code in this way, and its last digits are gone.
	damagedSKU = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)
)

// CleanSKU removes what spreadsheets and pasting add to a SKU: quotation marks
// that keep it as text, and characters that cannot be seen.
func CleanSKU(text string) string {
	text = VisibleSKU(text)
	const longest = 1000 // far above any SKU
	if len(text) > longest {
		return text
	}
	if parts := wrappedSKU.FindStringSubmatch(text); parts != nil {
		return strings.TrimSpace(parts[1] + parts[2])
	}
	return text
}

// FindPasted returns the one product that each pasted SKU names, or nil if it
// names none or several.
func FindPasted(ctx context.Context, products *catalog.Store, skus []string) ([]*catalog.Listing, error) {
	spellings := slices.Clone(skus)
	for _, sku := range skus {
		if clean := CleanSKU(sku); clean != sku {
			spellings = append(spellings, clean)
		}
	}
	matches, err := products.MatchSKUs(ctx, spellings)
	found := make([]*catalog.Listing, len(skus))
	for i, sku := range skus {
		match := matches[sku] // a stored SKU may itself begin with an apostrophe
		if len(match) == 0 {
			match = matches[CleanSKU(sku)]
		}
		if len(match) == 1 {
			found[i] = &match[0]
		}
	}
	return found, err
}

// VisibleSKU removes only the characters that cannot be seen.
func VisibleSKU(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII:
			return r
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, text))
}

func parseSKU(text string) (string, *problem.Error) {
	sku := CleanSKU(text)
	if damagedSKU.MatchString(sku) {
		return sku, problem.Invalid("sku_damaged", "A spreadsheet has shortened this SKU to %s, and its last digits are lost. Format the column as text and enter it again.", sku)
	}
	return sku, nil
}

// lostZeros reports whether sku is what a spreadsheet makes of stored when it
// takes it for a number: 17 for 0017, or 1.1 for 1.10.
func lostZeros(sku, stored string) bool {
	asNumber, isNumber := readDecimal(stored, ".", "")
	return isNumber && sku != stored && strings.Replace(sku, ",", ".", 1) == asNumber
}
