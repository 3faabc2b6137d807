// Package sheet takes suppliers' price lists and whole catalogues as they are,
// and turns them into batches; and it exports products so that they import
// again unchanged.
//
// Whatever can be read in two ways is put to the operator, never guessed.
package sheet

import (
	"errors"
	"slices"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Purpose is what a file is imported for.
type Purpose string

// The purposes.
const (
	// Update changes products that exist. It is the default.
	Update Purpose = "update"
	// Sale plans a timed sale.
	Sale Purpose = "sale"
	// Upsert also creates the products that do not exist.
	Upsert Purpose = "upsert"
)

// Role is what a column holds: "id", or a field's name as catalog.Fields prints it.
type Role string

// The roles that are read differently from plain text.
const (
	RoleID         Role = "id"
	RoleSKU        Role = "sku"
	RolePrice      Role = "price"
	RoleCurrency   Role = "currency"
	RoleFloorPrice Role = "floor_price"
)

// fieldOf gives each role but the id its field.
var fieldOf = func() map[Role]catalog.Fields {
	fields := map[Role]catalog.Fields{}
	for field := range catalog.AllFields.Each() {
		fields[Role(field.String())] = field
	}
	return fields
}()

// Roles lists the roles that a file may have for this purpose.
func (p Purpose) Roles() []Role {
	fields := catalog.AllFields
	if p == Sale {
		fields = catalog.FieldSKU | catalog.FieldCurrency | catalog.SaleFields
	}
	roles := []Role{RoleID}
	for field := range fields.Each() {
		roles = append(roles, Role(field.String()))
	}
	return roles
}

// Option names the choice of this role's column, as forms and the API do.
func (r Role) Option() string { return string(r) + "_column" }

const (
	// NoHeader, as Choices.HeaderLine, says that the first row is already data.
	NoHeader = -1
	// NoColumn, in Choices.Columns, says that no column has that role.
	NoColumn = "none"
)

// Choices are what the operator has said about a file. Whatever is left at zero
// is proposed, so a plain file needs none.
type Choices struct {
	Purpose  Purpose `json:"purpose,omitempty"`
	Encoding string  `json:"encoding,omitempty"`
	Sheet    string  `json:"sheet,omitempty"`
	// HeaderLine is the line that names the columns, or NoHeader.
	HeaderLine int `json:"header_line,omitempty"`
	// Columns name a column by its header, its letter, or its number ("#3").
	Columns map[Role]string `json:"columns,omitempty"`
	// AttributeColumns become attributes, each under its header.
	AttributeColumns []string     `json:"attribute_columns,omitempty"`
	Numbers          NumberFormat `json:"numbers,omitempty"`
	// Currency is that of every row that names none.
	Currency string `json:"currency,omitempty"`
}

func (c Choices) check() error {
	var problems []error
	if !slices.Contains([]Purpose{"", Update, Sale, Upsert}, c.Purpose) {
		problems = append(problems, problem.Invalid("unknown_purpose", "“%s” is none of update, sale and upsert.", catalog.Excerpt(string(c.Purpose))).On("purpose"))
	}
	if !slices.Contains([]NumberFormat{Unconfirmed, DecimalPoint, DecimalComma}, c.Numbers) {
		problems = append(problems, problem.Invalid("unknown_number_format", "“%s” is neither point (1,234.56) nor comma (1.234,56).", catalog.Excerpt(string(c.Numbers))).On("number_format"))
	}
	if _, err := catalog.ParseCurrency(c.Currency); c.Currency != "" && err != nil {
		problems = append(problems, err.On("currency"))
	}
	for role := range c.Columns {
		if !slices.Contains(c.Purpose.Roles(), role) {
			problems = append(problems, problem.Invalid("unknown_role", "This import cannot set %s.", catalog.Excerpt(string(role))).On(role.Option()))
		}
	}
	return errors.Join(problems...)
}
