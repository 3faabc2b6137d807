// Package sheet takes suppliers' price lists and whole catalogues as they are,
// and turns them into batches; and it exports products so that they import
// again unchanged.
//
// Whatever can be read in two ways is put to the operator, never guessed.
package sheet

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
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
	// Costs reads a supplier's prices as the costs of products that exist.
	Costs Purpose = "costs"
)

// Role is what a column holds: "id", "version", or a field's name as catalog.Fields prints it.
type Role string

// The roles.
const (
	RoleID          Role = "id"
	RoleSKU         Role = "sku"
	RolePrice       Role = "price"
	RoleCurrency    Role = "currency"
	RoleFloorPrice  Role = "floor_price"
	RoleWeight      Role = "weight"
	RoleFlashSale   Role = "flash_sale"
	RoleAttributes  Role = "attributes"
	RoleStatus      Role = "status"
	RoleName        Role = "name"
	RoleDescription Role = "description"
	RoleCampaignTag Role = "campaign_tag"
	RoleCost        Role = "cost"
	// RoleVersion marks an export. A row then asks only for what differs from that
	// version of its product.
	RoleVersion Role = "version"
)

// fieldOf gives each role but the id and version its field.
var fieldOf = func() map[Role]catalog.Fields {
	fields := map[Role]catalog.Fields{}
	for field := range catalog.EveryField().Each() {
		fields[Role(field.String())] = field
	}
	return fields
}()

// Roles lists the roles that a file may have for this purpose.
func (p Purpose) Roles() []Role {
	fields := catalog.EveryField()
	switch p {
	case Sale:
		fields = catalog.FieldSKU | catalog.FieldCurrency | catalog.FieldsWith(catalog.ForSales)
	case Costs:
		fields = catalog.FieldSKU | catalog.FieldCurrency | catalog.FieldCost
	}
	roles := []Role{RoleID}
	for field := range fields.Each() {
		roles = append(roles, Role(field.String()))
	}
	return append(roles, RoleVersion)
}

// MainAmount returns the role of the amount that a file for this purpose is about.
func (p Purpose) MainAmount() Role {
	if p == Costs {
		return RoleCost
	}
	return RolePrice
}

// setsEveryField is false where the SKU and the currency only say which product
// is meant, and what an amount is in.
func (p Purpose) setsEveryField() bool { return p != Sale && p != Costs }

// Field returns the field that the role sets; none for RoleID and RoleVersion.
func (r Role) Field() catalog.Fields { return fieldOf[r] }

// Option names the choice of this role's column, as forms and the API do.
func (r Role) Option() string { return string(r) + "_column" }

const (
	// NoHeader as Choices.HeaderLine says that the first row is already data.
	NoHeader = -1
	// None in Choices.Columns says that no column has that role.
	None = "none"
)

// Choices are what the operator has said about a file. Whatever is left at zero
// is proposed, so a plain file needs none.
type Choices struct {
	Purpose  Purpose
	Encoding string
	Sheet    string
	// HeaderLine is the line that names the columns, or NoHeader.
	HeaderLine int
	// Columns name a column by its header, its letter, or its number ("#3").
	Columns map[Role]string
	// AttributeColumns become attributes, each under its header.
	AttributeColumns []string
	Numbers          NumberFormat
	// Currency is given to new products that name none.
	Currency string
}

// ParseChoices reads choices under the names that forms and the API give them.
func ParseChoices(values url.Values) (Choices, error) {
	choices := Choices{
		Purpose:          cmp.Or(Purpose(values.Get("purpose")), Update),
		Encoding:         values.Get("encoding"),
		Sheet:            values.Get("sheet"),
		Columns:          map[Role]string{},
		AttributeColumns: values["attribute_column"],
		Numbers:          NumberFormat(values.Get("number_format")),
		Currency:         values.Get("currency"),
	}
	for _, role := range Upsert.Roles() {
		if choice := values.Get(role.Option()); choice != "" {
			choices.Columns[role] = choice
		}
	}
	var err error
	choices.HeaderLine, err = ParseHeaderLine(values.Get("header_line"))
	return choices, errors.Join(err, choices.check())
}

// Options lists the names that ParseChoices reads.
func Options() []string {
	names := []string{"purpose", "encoding", "sheet", "header_line", "attribute_column", "number_format", "currency"}
	for _, role := range Upsert.Roles() {
		names = append(names, role.Option())
	}
	return names
}

// ParseHeaderLine reads a line's number, "none", or "" for a proposal.
func ParseHeaderLine(text string) (int, error) {
	switch line, err := strconv.Atoi(text); {
	case text == "":
		return 0, nil
	case text == None:
		return NoHeader, nil
	case err == nil && line > 0:
		return line, nil
	}
	return 0, problem.Invalid("not_a_line", "“%s” is neither a line number nor none.", catalog.Excerpt(text)).On("header_line")
}

// For returns the choices for a batch: one that has a start or an end is a sale.
func (c Choices) For(spec batch.Spec) Choices {
	if (spec.StartsAt != nil || spec.EndsAt != nil) && c.Purpose != Upsert && c.Purpose != Costs {
		c.Purpose = Sale
	}
	return c
}

func (c Choices) check() error {
	var problems []error
	if !slices.Contains([]Purpose{"", Update, Sale, Upsert, Costs}, c.Purpose) {
		problems = append(problems, problem.Invalid("unknown_purpose", "“%s” is none of update, sale, upsert and costs.", catalog.Excerpt(string(c.Purpose))).On("purpose"))
	}
	if !slices.Contains([]NumberFormat{Unconfirmed, DecimalPoint, DecimalComma}, c.Numbers) {
		problems = append(problems, problem.Invalid("unknown_number_format", "“%s” is neither point (1,234.56) nor comma (1.234,56).", catalog.Excerpt(string(c.Numbers))).On("number_format"))
	}
	if _, err := catalog.ParseCurrency(c.Currency); c.Currency != "" && err != nil {
		problems = append(problems, err.On("currency"))
	}
	for role, choice := range c.Columns {
		if choice != "" && choice != None && !slices.Contains(c.Purpose.Roles(), role) {
			problems = append(problems, problem.Invalid("unknown_role", "This import cannot set %s.", catalog.Excerpt(string(role))).On(role.Option()))
		}
	}
	return errors.Join(problems...)
}
