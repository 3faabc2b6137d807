package sheet

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

// formulaErrors stand where a formula failed, as a lookup does for a product it lacks.
var formulaErrors = strings.Fields("#N/A #REF! #VALUE! #NAME? #DIV/0! #NUM! #NULL! #SPILL! #CALC!")

func errFormula(text string) *problem.Error {
	return problem.Invalid("formula_error", "%s is a spreadsheet's error, not a value.", text)
}

var everyRole = Upsert.Roles()

// parsedRow is a row as far as it can be read without the catalogue.
type parsedRow struct {
	batch.Item
	// rawSKU is the SKU before CleanSKU.
	rawSKU string
	// signs are the currencies that the row's amounts are said to be in.
	signs []Sign
	// currencyFromSign says that only a sign gave the item its currency.
	currencyFromSign bool
}

// Item returns what a row asks for. A blank cell asks for nothing, except in a
// row that has a version: there it clears its field.
func (f *File) Item(row table.Row) batch.Item { return f.finish(f.parse(row)) }

func (f *File) parse(row table.Row) parsedRow {
	p := parsedRow{Item: batch.Item{Line: row.Line, Set: make(catalog.Patch, len(f.Columns))}}
	var problems []error
	for _, role := range everyRole {
		if index, ok := f.Columns[role]; ok && row.Cell(index) != "" {
			if err := f.parseCell(&p, role, row, index); err != nil {
				problems = append(problems, err.On(string(role)))
			}
		}
	}
	if p.Base != 0 {
		f.clearBlanks(p.Set, row)
	}
	f.addAttributes(p.Set, row)
	if err := f.addKeys(&p.Item, row); err != nil {
		problems = append(problems, err)
	}
	f.addOtherStatuses(p.Set, row)
	if _, named := p.Set[catalog.FieldCurrency]; !named && f.choices.Purpose == Upsert {
		if currency, ok := onlyCurrency(p.signs); ok {
			p.Set[catalog.FieldCurrency], p.currencyFromSign = string(currency), true
		}
	}
	if p.Problem = errors.Join(problems...); row.Problem != nil {
		p.Problem = row.Problem
	}
	return p
}

func (f *File) parseCell(p *parsedRow, role Role, row table.Row, index int) (err *problem.Error) {
	switch text := row.Cell(index); {
	case text[0] == '#' && slices.Contains(formulaErrors, text):
		err = errFormula(text)
	case role == RoleID:
		if p.ID = positiveNumber(text); p.ID == 0 {
			err = problem.Invalid("id_invalid", "“%s” is not an id, which is a positive whole number.", catalog.Excerpt(text))
		}
	case role == RoleVersion:
		if p.Base = positiveNumber(text); p.Base == 0 {
			err = problem.Invalid("version_invalid", "“%s” is not a version. Leave that column as it was exported, or do not import it.", catalog.Excerpt(text))
		}
	case role == RoleSKU:
		p.rawSKU = text
		p.SKU, err = parseSKU(text)
	case role.Field().Is(catalog.Money):
		var price Price
		price, err = ParsePrice(text, f.formatOf(text, row.Kind(index)))
		p.Set[role.Field()] = price.Decimal
		p.signs = append(p.signs, price.Sign, f.headerSigns[role])
	case role == RoleCurrency && !f.setsCurrency():
		p.signs = append(p.signs, normalizeSign(currencyCode(text)))
	case role == RoleStatus:
		p.Set[catalog.FieldStatus] = plainStatus(text, f.Names[index])
	default:
		p.Set[role.Field()] = plainValue(role, text)
	}
	return err
}

// setsCurrency is false for a price list, whose currency column only says what
// its prices are in.
func (f *File) setsCurrency() bool {
	return f.choices.Purpose == Upsert || (f.has(RoleVersion) && f.choices.Purpose.setsEveryField())
}

// clearBlanks makes each blank cell of an export's row an edit. The catalogue
// refuses it for a field that must have a value.
func (f *File) clearBlanks(patch catalog.Patch, row table.Row) {
	if f.Table.Format == table.JSONLines {
		return // a line leaves out the keys that it does not change
	}
	for role, index := range f.Columns {
		switch field := role.Field(); {
		case field == 0 || row.Cell(index) != "" || row.Kind(index) == table.Omitted:
		case role == RoleSKU || role == RoleCurrency: // these say which product, and what its price is in
		case field.Is(catalog.Integer) || field.Is(catalog.Switch):
			patch[field] = catalog.Blank().Text(field)
		default:
			patch[field] = ""
		}
	}
}

// addOtherStatuses lets any of a platform's status columns withdraw a product.
// Shopify, for one, sells it only if both Status and Published agree.
func (f *File) addOtherStatuses(patch catalog.Patch, row table.Row) {
	for _, index := range f.otherStatuses {
		if text := row.Cell(index); text != "" && patch[catalog.FieldStatus] != string(catalog.Withdrawn) {
			if status := plainStatus(text, f.Names[index]); status != string(catalog.OnSale) || patch[catalog.FieldStatus] == "" {
				patch[catalog.FieldStatus] = status
			}
		}
	}
}

func (f *File) finish(p parsedRow) batch.Item {
	if f.canRename(p) {
		p.Set[catalog.FieldSKU], p.SKU = p.SKU, ""
	}
	p.Check = checkSigns(p.signs)
	return p.Item
}

// canRename reports whether the row's id names the product, so that its SKU is
// a field like any other.
func (f *File) canRename(p parsedRow) bool {
	return p.Base != 0 && p.ID != 0 && p.SKU != "" && f.choices.Purpose.setsEveryField()
}

// formatOf allows for numbers that a program wrote, which have a decimal point
// whatever format people use in the same file.
func (f *File) formatOf(price string, kind table.Kind) NumberFormat {
	chosen := f.choices.Numbers
	switch hasPoint := strings.Count(price, ".") == 1 && !strings.Contains(price, ","); {
	case !hasPoint || f.Table.Format == table.CSV:
	case chosen == Unconfirmed && f.Table.Format == table.JSONLines:
		return DecimalPoint
	case chosen == DecimalComma && (kind == table.Number || !fits(price, DecimalComma)):
		return Unconfirmed
	}
	return chosen
}

// positiveNumber returns zero for any other text.
func positiveNumber(text string) int64 {
	number, err := strconv.ParseInt(wholeNumber(text), 10, 64)
	if err != nil {
		return 0
	}
	return max(number, 0)
}
