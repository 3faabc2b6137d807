package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shelflife/shelflife/internal/problem"
)

// SKUKey returns the form in which SKUs compare: letter case and the spaces
// around them do not count, and everything else does.
func SKUKey(sku string) string { return strings.ToLower(trim(sku)) }

// GetBySKU returns one product, active or withdrawn.
func (s *Store) GetBySKU(ctx context.Context, sku string) (Listing, error) {
	found, err := s.MatchSKUs(ctx, []string{sku})
	if err != nil {
		return Listing{}, err
	}
	switch matches := found[sku]; len(matches) {
	case 0:
		return Listing{}, problem.NotFound("product_not_found", "No product has the SKU “%s”.", Excerpt(sku))
	case 1:
		return matches[0], nil
	default:
		return Listing{}, AmbiguousSKU(matches)
	}
}

// AmbiguousSKU is the problem of a SKU for which MatchSKUs found several products.
func AmbiguousSKU(matches []Listing) *problem.Error {
	return problem.Invalid("sku_ambiguous", "The SKUs %s and %s differ only in letter case. Write the one that is meant exactly.", matches[0].SKU, matches[1].SKU).On("sku")
}

// BySKUs is ByIDs for SKUs. The result's keys are SKUKey's, so it cannot hold
// both of two products whose SKUs differ only in case. MatchSKUs can.
func (s *Store) BySKUs(ctx context.Context, skus []string) (map[string]Listing, error) {
	matches, err := s.MatchSKUs(ctx, skus)
	found := make(map[string]Listing, len(matches))
	for _, sku := range skus {
		if len(matches[sku]) == 1 {
			found[SKUKey(sku)] = matches[sku][0]
		}
	}
	return found, err
}

// MatchSKUs returns the products under each SKU as it was given. There is at most
// one, unless the database holds SKUs that differ only in case, such as ЧАЙ-1 and
// чай-1. Each of those answers to its own spelling, and a third gets them all.
func (s *Store) MatchSKUs(ctx context.Context, skus []string) (map[string][]Listing, error) {
	clean := make([]string, len(skus))
	for i, sku := range skus {
		clean[i] = strings.ToValidUTF8(trim(sku), "\uFFFD")
	}
	byKey := make(map[string][]Listing, len(skus))
	if err := s.addBySKU(ctx, byKey, clean); err != nil {
		return nil, err
	}
	missed := slices.DeleteFunc(slices.Clone(clean), func(sku string) bool { return indexOfSpelling(byKey[SKUKey(sku)], sku) >= 0 })
	others, err := s.otherSpellings(ctx, missed)
	if err == nil {
		err = s.addBySKU(ctx, byKey, others)
	}
	if err != nil {
		return nil, err
	}
	found := make(map[string][]Listing, len(skus))
	for i, sku := range skus {
		matches := byKey[SKUKey(clean[i])]
		if exact := indexOfSpelling(matches, clean[i]); exact >= 0 {
			matches = matches[exact : exact+1]
		}
		if matches != nil {
			found[sku] = matches
		}
	}
	return found, nil
}

// addBySKU adds the products that the database's own idea of case finds.
func (s *Store) addBySKU(ctx context.Context, byKey map[string][]Listing, skus []string) error {
	listings, err := lookUp(ctx, s, "p.sku_key", "LOWER(?)", skus)
	for _, listing := range listings {
		key := SKUKey(listing.SKU)
		if !slices.ContainsFunc(byKey[key], func(known Listing) bool { return known.ID == listing.ID }) {
			byKey[key] = append(byKey[key], listing)
		}
	}
	return err
}

// indexOfSpelling ignores the case of ASCII letters, as both databases always have.
func indexOfSpelling(listings []Listing, sku string) int {
	return slices.IndexFunc(listings, func(listing Listing) bool { return listing.SKU == sku || lowerASCII(listing.SKU) == lowerASCII(sku) })
}

func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf {
			return unicode.ToLower(r)
		}
		return r
	}, text)
}

// storedSpellings walks SQLite's index of SKUs one letter at a time, and follows
// each case of a letter only while some stored SKU starts that way. Its argument
// is a JSON array of the results of caseForms.
const storedSpellings = `WITH RECURSIVE spelling(prefix, forms, done) AS (
	SELECT '', value, 0 FROM json_each(?)
	UNION ALL
	SELECT prefix || form.value, forms, done + 1 FROM spelling, json_each(forms -> done) form
	WHERE EXISTS (SELECT 1 FROM shelflife_products
		WHERE sku_key >= prefix || form.value AND sku_key < prefix || form.value || char(0x10FFFF))
)
SELECT prefix FROM spelling WHERE done = json_array_length(forms)`

// otherSpellings returns more ways in which the SKUs may be stored. SQLite lowers
// only A to Z. MySQL lowers all but the letters that are newer than its tables,
// which are tried in lower and in upper case.
func (s *Store) otherSpellings(ctx context.Context, skus []string) ([]string, error) {
	var spellings []string
	if !s.db.IsSQLite() {
		for _, sku := range skus {
			if !isASCII(sku) {
				spellings = append(spellings, strings.ToLower(sku), strings.ToUpper(sku))
			}
		}
		return spellings, nil
	}
	var all [][][]string
	for _, sku := range skus {
		if forms := caseForms(sku); forms != nil {
			all = append(all, forms)
		}
	}
	if all == nil {
		return nil, nil
	}
	encoded, err := json.Marshal(all)
	if err == nil {
		err = s.db.WithContext(ctx).Raw(storedSpellings, string(encoded)).Scan(&spellings).Error
	}
	if err != nil {
		return nil, fmt.Errorf("read SKUs: %w", err)
	}
	return spellings, nil
}

// caseForms cuts a SKU into pieces, and lists the ways in which SQLite's sku_key
// may spell each: "N-Ч1" gives [[n-ч n-Ч] [1]]. It is nil if there is only one.
func caseForms(sku string) (pieces [][]string) {
	if utf8.RuneCountInString(sku) > MaxSKULength {
		return nil
	}
	fixed := ""
	for _, letter := range strings.ToLower(sku) {
		forms := []string{fixed + string(letter)}
		for _, capital := range capitalsOf(letter) {
			forms = append(forms, fixed+string(capital))
		}
		if fixed = forms[0]; len(forms) > 1 {
			pieces, fixed = append(pieces, forms), ""
		}
	}
	if pieces != nil && fixed != "" {
		pieces = append(pieces, []string{fixed})
	}
	return pieces
}

// capitalsOf returns the letters beyond ASCII that unicode.ToLower turns into letter.
func capitalsOf(letter rune) (capitals []rune) {
	if letter == 'i' { // SimpleFold leaves this pair out
		return []rune{'İ'}
	}
	for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
		if other >= utf8.RuneSelf && unicode.ToLower(other) == letter {
			capitals = append(capitals, other)
		}
	}
	return capitals
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }
