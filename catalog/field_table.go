package catalog

import (
	"database/sql/driver"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// Traits say what a field holds, and which ways of editing take it. The product
// form, files and the API take every field.
type Traits uint16

// The traits.
const (
	Money     Traits = 1 << iota // an amount in the product's currency
	Integer                      // a whole number
	Switch                       // true or false
	Object                       // a JSON object
	Long                         // may run to many kilobytes
	Required                     // a new product must be given it
	Clearable                    // an empty text removes its value
	ForGrid                      // the grid has a column for it
	ForRules                     // a rule can give it one value
	ForSales                     // a timed sale can set it
	Private                      // customers and viewers never get it: see WithHidden
)

// fieldTable describes each field, in the order of their bits. A new field
// needs a constant, a member of Values, a row here, and its columns in
// shelflife_products and shelflife_batch_rows.
var fieldTable = [...]fieldSpec{
	{"sku", "SKU", Required, textAt(func(v *Values) *string { return &v.SKU }, requiredLine(MaxSKULength))},
	{"name", "Name", Required | ForGrid, textAt(func(v *Values) *string { return &v.Name }, requiredLine(MaxNameLength))},
	{"description", "Description", Long | Clearable, textAt(func(v *Values) *string { return &v.Description }, parseDescription)},
	{"price", "Price", Money | Required | ForGrid | ForSales, amountAt(func(v *Values) *Amount { return &v.Price })},
	{"currency", "Currency", Required, textAt(func(v *Values) *Currency { return &v.Currency }, ParseCurrency)},
	{"floor_price", "Floor price", Money | Clearable | ForGrid, amountAt(func(v *Values) *Amount { return &v.FloorPrice })},
	{"campaign_tag", "Campaign tag", Clearable | ForGrid | ForRules | ForSales, textAt(func(v *Values) *string { return &v.CampaignTag }, optionalLine(MaxTagLength))},
	{"weight", "Weight", Integer | ForGrid | ForRules | ForSales, integerAt(func(v *Values) *int { return &v.Weight }, parseWeight)},
	{"flash_sale", "Flash sale", Switch | ForGrid | ForRules | ForSales, switchAt(func(v *Values) *bool { return &v.FlashSale })},
	{"attributes", "Attributes", Object | Long | Clearable, textAt(func(v *Values) *string { return &v.Attributes }, parseAttributes)},
	{"status", "Status", ForGrid | ForRules, textAt(func(v *Values) *Status { return &v.Status }, parseStatus)},
	{"cost", "Cost", Money | Clearable | Private, amountAt(func(v *Values) *Amount { return &v.Cost })},
}

// A set of fields is stored in a signed SMALLINT, so a sixteenth does not compile.
const _ = int16(everyField)

const everyField Fields = 1<<len(fieldTable) - 1

type fieldSpec struct {
	// name is the field's name in forms, the API and the database.
	name   string
	label  i18n.Text
	traits Traits
	accessor
}

// An accessor reads and writes one member of Values.
type accessor struct {
	parse  func(v *Values, text string) *problem.Error
	format func(v *Values) string
	equal  func(a, b *Values) bool
	assign func(to, from *Values)
	// pointer and value are for database/sql.
	pointer func(v *Values) any
	value   func(v *Values) driver.Value
}

// memberAt returns the part of an accessor that is the same for every type.
func memberAt[T comparable](at func(*Values) *T, parse func(string) (T, *problem.Error)) accessor {
	return accessor{
		parse: func(v *Values, text string) (err *problem.Error) {
			*at(v), err = parse(text)
			return err
		},
		equal:   func(a, b *Values) bool { return *at(a) == *at(b) },
		assign:  func(to, from *Values) { *at(to) = *at(from) },
		pointer: func(v *Values) any { return at(v) },
	}
}

func textAt[T ~string](at func(*Values) *T, parse func(string) (T, *problem.Error)) accessor {
	a := memberAt(at, parse)
	a.format = func(v *Values) string { return string(*at(v)) }
	a.value = func(v *Values) driver.Value { return string(*at(v)) }
	return a
}

func amountAt(at func(*Values) *Amount) accessor {
	a := memberAt(at, nil)
	a.parse = func(v *Values, text string) (err *problem.Error) {
		*at(v), err = v.Currency.Parse(text)
		return err
	}
	a.format = func(v *Values) string { return v.Currency.Format(*at(v)) }
	a.value = func(v *Values) driver.Value { return int64(*at(v)) }
	return a
}

func integerAt(at func(*Values) *int, parse func(string) (int, *problem.Error)) accessor {
	a := memberAt(at, parse)
	a.format = func(v *Values) string { return strconv.Itoa(*at(v)) }
	a.value = func(v *Values) driver.Value { return int64(*at(v)) }
	return a
}

func switchAt(at func(*Values) *bool) accessor {
	a := memberAt(at, parseSwitch)
	a.format = func(v *Values) string { return strconv.FormatBool(*at(v)) }
	a.value = func(v *Values) driver.Value { return *at(v) }
	return a
}

// Columns lists the database's columns for Values, each with a prefix such as "p.".
func Columns(prefix string) string {
	return prefix + strings.ReplaceAll(everyField.String(), ", ", ", "+prefix)
}

// AppendArgs appends v to a statement's arguments, in the order of Columns.
func AppendArgs(args []any, v *Values) []any {
	for i := range fieldTable {
		args = append(args, fieldTable[i].value(v))
	}
	return args
}

// scanTargets returns where to scan Columns into v.
func scanTargets(v *Values) []any {
	targets := make([]any, len(fieldTable))
	for i := range fieldTable {
		targets[i] = fieldTable[i].pointer(v)
	}
	return targets
}
