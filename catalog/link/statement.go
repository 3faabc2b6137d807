package link

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/shelflife/shelflife/catalog"
)

// A statement is the shop's UPDATE, with a placeholder for each parameter.
type statement struct {
	sql    string
	params []param
	// fields are those of edited_here that it writes. There are none without an UPDATE.
	fields catalog.Fields
}

type param struct {
	field   catalog.Fields // zero for :id
	regular bool           // without sales applied
	minor   bool           // in the currency's minor unit
}

var fixedParams = map[string]param{
	"id":                  {},
	"sku":                 {field: catalog.FieldSKU},
	"price_minor":         {field: catalog.FieldPrice, minor: true},
	"regular_price":       {field: catalog.FieldPrice, regular: true},
	"regular_price_minor": {field: catalog.FieldPrice, regular: true, minor: true},
}

const sqlComment = `/\*.*?\*/|(?:#|--\s)[^\n]*`

var (
	// sqlToken matches quotes and comments too, so that a colon in one is passed over.
	sqlToken     = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`|" + sqlComment + `|:\w+|[?;]`)
	startsUpdate = regexp.MustCompile(`(?is)^(?:\s|` + sqlComment + `)*UPDATE\b`)
)

func parseStatement(text string, edited catalog.Fields) (statement, error) {
	if !startsUpdate.MatchString(text) {
		return statement{}, errors.New("give an UPDATE")
	}
	var s statement
	var faults []error
	s.sql = sqlToken.ReplaceAllStringFunc(strings.TrimRight(text, "; \t\r\n"), func(token string) string {
		switch token[0] {
		case ';':
			faults = append(faults, errors.New("give only one statement"))
		case '?':
			faults = append(faults, errors.New("name each parameter, such as :price, in place of ?"))
		case ':':
			p, err := paramNamed(token[1:], edited)
			s.params, s.fields, faults = append(s.params, p), s.fields|p.field&edited, append(faults, err)
			return "?"
		}
		return token
	})
	switch err := errors.Join(faults...); {
	case err != nil:
		return s, err
	case !s.hasID() && !s.hasSKU():
		return s, errors.New("it has neither :id nor :sku, so it cannot find a product's row")
	case s.fields == 0:
		return s, errors.New("it has no parameter for any field of edited_here")
	}
	return s, nil
}

func (s statement) hasID() bool  { return slices.Contains(s.params, fixedParams["id"]) }
func (s statement) hasSKU() bool { return slices.Contains(s.params, fixedParams["sku"]) }

func paramNamed(name string, edited catalog.Fields) (param, error) {
	p, known := fixedParams[name]
	if !known {
		p.field, known = catalog.FieldNamed(name)
	}
	switch {
	case !known:
		return p, fmt.Errorf("there is no parameter named :%s", name)
	case p.field&^(edited|catalog.FieldSKU) != 0:
		// The table would read back what was written, a sale's price included.
		return p, fmt.Errorf(":%s needs %q in edited_here", name, p.field.String())
	}
	return p, nil
}

// A snapshot is a product's values at one moment.
type snapshot struct {
	id, version      int64
	regular, inForce catalog.Values
}

func snapshotOf(product catalog.Listing, now time.Time) snapshot {
	inForce, _ := product.At(now)
	return snapshot{product.ID, product.Version, product.RegularAt(now), inForce}
}

func (p param) values(product snapshot) catalog.Values {
	if p.regular {
		return product.regular
	}
	return product.inForce
}

func (s statement) args(product snapshot) []any {
	args := make([]any, len(s.params))
	for i, p := range s.params {
		switch values := p.values(product); {
		case p.field == 0:
			args[i] = product.id
		case p.minor:
			args[i] = int64(values.Price)
		case p.field.Is(catalog.Switch):
			args[i] = values.Text(p.field) == "true"
		case values.Unset().Has(p.field):
			args[i] = nil
		default:
			args[i] = values.Text(p.field)
		}
	}
	return args
}

// expected returns what the query may give for a field of a row that is up to date.
// There are two texts during a sale, if the statement writes both prices.
func (s statement) expected(field catalog.Fields, product snapshot) []string {
	var texts []string
	for _, p := range s.params {
		if text := canonical(p.values(product), field); p.field == field && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	if texts == nil {
		return []string{canonical(product.regular, field)}
	}
	return texts
}
