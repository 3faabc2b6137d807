package sheet

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

var (
	// A spreadsheet writes a long code in this way, and its last digits are gone.
	damagedCode = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)
	// People wrap a long name by hand to fit its cell.
	lineBreaks = regexp.MustCompile(` *[\t\r\n]\s*`)
	// These stand where a formula failed, as a lookup does for a product it lacks.
	formulaErrors = strings.Fields("#N/A #REF! #VALUE! #NAME? #DIV/0! #NUM! #NULL! #SPILL! #CALC!")

	yesWords       = strings.Fields("true 1 yes y on 是 开 开启")
	noWords        = strings.Fields("false 0 no n off 否 关 关闭")
	onSaleWords    = append(strings.Fields("on_sale active published publish enabled 上架 已上架 在售 启用"), yesWords...)
	withdrawnWords = append(strings.Fields("withdrawn inactive draft archived disabled 下架 已下架 停售 禁用"), noWords...)
)

// Item returns what a row asks for. A blank cell asks for nothing.
func (f *File) Item(row table.Row) batch.Item {
	item := batch.Item{Line: row.Line, Set: make(catalog.Patch, len(f.Columns))}
	var problems []error
	var signs []Sign
	for _, role := range everyRole {
		index, ok := f.Columns[role]
		text := row.Cell(index)
		if !ok || text == "" {
			continue
		}
		var err *problem.Error
		switch {
		case text[0] == '#' && slices.Contains(formulaErrors, text):
			err = problem.Invalid("formula_error", "%s is a spreadsheet's error, not a value.", text)
		case role == RoleID:
			item.ID, err = parseID(text)
		case role == RoleSKU:
			if item.SKU = text; damagedCode.MatchString(text) {
				err = problem.Invalid("sku_damaged", "A spreadsheet has shortened this SKU to %s, and its last digits are lost. Format the column as text and enter it again.", text)
			}
		case role.Field().Is(catalog.Money):
			var price Price
			price, err = ParsePrice(text, f.formatOf(text))
			item.Set[role.Field()] = price.Decimal
			signs = append(signs, price.Sign, f.signs[role])
		case role == RoleCurrency && f.choices.Purpose != Upsert:
			// In a price list it says what the prices are in. It changes no product's currency.
			signs = append(signs, toSign(currencyCode(text)))
		default:
			item.Set[role.Field()] = plainValue(role, text)
		}
		if err != nil {
			problems = append(problems, err.On(string(role)))
		}
	}
	f.addAttributes(item.Set, row)
	item.Check = checkSigns(signs)
	if item.Problem = errors.Join(problems...); row.Problem != nil {
		item.Problem = row.Problem
	}
	return item
}

var everyRole = Upsert.Roles()

// formatOf allows for numbers that a program wrote, which have a decimal point
// whatever format people use in the same file.
func (f *File) formatOf(price string) NumberFormat {
	mayBeStored := strings.Count(price, ".") == 1 && !strings.Contains(price, ",")
	switch {
	case mayBeStored && f.Table.Format == table.JSONLines && f.choices.Numbers == Unconfirmed:
		return DecimalPoint
	case mayBeStored && f.Table.Format != table.CSV && f.choices.Numbers == DecimalComma:
		return Unconfirmed
	}
	return f.choices.Numbers
}

func parseID(text string) (int64, *problem.Error) {
	id, err := strconv.ParseInt(wholeNumber(text), 10, 64)
	if err != nil || id <= 0 {
		return 0, problem.Invalid("id_invalid", "“%s” is not an id, which is a positive whole number.", catalog.Excerpt(text))
	}
	return id, nil
}

// wholeNumber drops the ".0" that tools add to a column of numbers with gaps.
func wholeNumber(text string) string {
	text = width.Fold.String(text)
	if whole, fraction, _ := strings.Cut(text, "."); whole != "" && strings.Trim(fraction, "0") == "" {
		return whole
	}
	return text
}

// plainValue turns the usual ways of writing a value into the catalogue's own.
// What it does not know it leaves for the catalogue to refuse.
func plainValue(role Role, text string) string {
	either := func(yes, no []string, ifYes, ifNo string) string {
		word := strings.Replace(strings.ToLower(wholeNumber(text)), " ", "_", 1)
		switch {
		case slices.Contains(yes, word):
			return ifYes
		case slices.Contains(no, word):
			return ifNo
		}
		return text
	}
	switch role {
	case RoleCurrency:
		return currencyCode(text)
	case RoleName, RoleCampaignTag:
		if strings.ContainsAny(text, "\t\r\n") {
			return lineBreaks.ReplaceAllString(text, " ")
		}
		return text
	case RoleWeight:
		return wholeNumber(text)
	case RoleFlashSale:
		return either(yesWords, noWords, "true", "false")
	case RoleStatus:
		return either(onSaleWords, withdrawnWords, string(catalog.OnSale), string(catalog.Withdrawn))
	default:
		return text
	}
}

// currencyCode turns a sign that has one meaning, such as € or RMB, into its code.
func currencyCode(text string) string {
	text = width.Fold.String(text)
	if codes := toSign(text).Currencies(); len(codes) == 1 {
		return string(codes[0])
	}
	return catalog.Excerpt(text)
}

// checkSigns refuses a row whose signs are not those of the product's currency.
func checkSigns(signs []Sign) func(catalog.Values) *problem.Error {
	if cmp.Or(signs...) == "" {
		return nil
	}
	return func(product catalog.Values) *problem.Error {
		for _, sign := range signs {
			if _, err := (Price{Sign: sign}).In(product.Currency); err != nil {
				return err.On(string(RolePrice))
			}
		}
		return nil
	}
}
