package catalog

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"
	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/problem"
)

// MaxFieldValueLength limits a declared field's text, in characters.
const MaxFieldValueLength = 255

// FieldType says which values a declared field takes.
type FieldType string

// The types.
const (
	TextType   FieldType = "text"
	ChoiceType FieldType = "choice"
	NumberType FieldType = "number"
	SwitchType FieldType = "switch"
)

// A DeclaredField is a key of the products' attributes that the shop has given
// a label and a type. Package declared stores them.
type DeclaredField struct {
	// ID is zero for a key that is not declared, which takes any text.
	ID      int64
	Key     string `gorm:"column:attribute_key"`
	Label   string
	Type    FieldType
	Choices []string `gorm:"serializer:json"`
	// Version rises with each change to the declaration.
	Version int64
	// Ready says that every product is in the field's index, so that it can filter.
	// Until then FilledTo is the last product that is.
	Ready    bool
	FilledTo int64
	// Removed marks a field whose index has yet to be deleted.
	Removed bool
}

// DeclaredFields are the shop's own fields, in the order of their declaration.
type DeclaredFields []DeclaredField

// DeclaredFields returns the shop's own fields.
func (s *Store) DeclaredFields(ctx context.Context) (DeclaredFields, error) {
	return ReadDeclaredFields(s.db.WithContext(ctx))
}

// ReadDeclaredFields is Store.DeclaredFields within a transaction.
func ReadDeclaredFields(tx *gorm.DB) (fields DeclaredFields, err error) {
	err = tx.Where("removed = ?", false).Order("id").Find(&fields).Error
	return fields, err
}

// Of returns the field that has a key. If none does, it has only that key and a label.
func (fields DeclaredFields) Of(key string) (field DeclaredField, declared bool) {
	for _, field := range fields {
		if field.Key == key {
			return field, true
		}
	}
	return DeclaredField{Key: key, Label: key}, false
}

// Texts returns the Text of each field in a product.
func (fields DeclaredFields) Texts(product Values) []string {
	if len(fields) == 0 {
		return nil
	}
	attributes, _ := ReadAttributes(product.Attributes)
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = field.Text(attributes.Get(field.Key))
	}
	return texts
}

// NotDeclared is the problem of a page or a view that names a field which has been removed.
func NotDeclared(key string) *problem.Error {
	return problem.Invalid("field_not_declared", "“%s” is not one of the shop's fields. It may have been removed.", Excerpt(key)).On(AttributePrefix + Excerpt(key))
}

// Name is the field's name in forms, files and the list's query.
func (f DeclaredField) Name() string { return AttributePrefix + f.Key }

// Parse returns the value that a typed text stands for. A blank is no value.
func (f DeclaredField) Parse(text string) (Attribute, *problem.Error) {
	if text = trim(text); text == "" {
		return "", nil
	}
	value, err := f.parse(text)
	if err != nil {
		return "", err.On(f.Name())
	}
	return value, nil
}

func (f DeclaredField) parse(text string) (Attribute, *problem.Error) {
	switch f.Type {
	case TextType:
		line, err := ParseLine(text, MaxFieldValueLength)
		return TextAttribute(line), err
	case ChoiceType:
		if i := slices.IndexFunc(f.Choices, func(choice string) bool { return strings.EqualFold(choice, text) }); i >= 0 {
			return TextAttribute(f.Choices[i]), nil
		}
		return "", f.errNoChoice(text)
	case NumberType:
		return parseNumber(text)
	case SwitchType:
		on, known := switchWords[strings.ToLower(text)]
		if !known {
			return "", problem.Invalid("not_a_switch", "“%s” is neither true nor false.", Excerpt(text))
		}
		return Attribute(strconv.FormatBool(on)), nil
	}
	return TextAttribute(text), nil
}

func (f DeclaredField) errNoChoice(text string) *problem.Error {
	const most = 12
	listed := strings.Join(f.Choices[:min(len(f.Choices), most)], ", ")
	if len(f.Choices) > most {
		listed += ", …"
	}
	return problem.Invalid("not_a_choice", "“%s” is not one of the choices for %s: %s.", Excerpt(text), f.Label, listed)
}

var switchWords = map[string]bool{
	"true": true, "1": true, "yes": true, "on": true, "是": true, "开": true,
	"false": false, "0": false, "no": false, "off": false, "否": false, "关": false,
}

// jsonNumber is JSON's own grammar, short enough to stay finite as a float64.
var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,19})(\.\d{1,20})?([eE][-+]?\d{1,2})?$`)

func parseNumber(text string) (Attribute, *problem.Error) {
	if number := width.Fold.String(text); jsonNumber.MatchString(number) {
		return Attribute(number), nil
	}
	return "", problem.Invalid("not_a_number", "“%s” is not a plain number, such as 1250 or -0.5.", Excerpt(text))
}

// Check says why a stored value does not fit the field, if it does not. It goes
// by the value's text, so "12" fits a number and 1 a switch. A choice must be
// spelt exactly, since filters compare it so.
func (f DeclaredField) Check(value Attribute) *problem.Error {
	text := value.Text()
	_, err := f.Parse(text)
	switch {
	case f.Type == "" || text == "":
		return nil
	case value[0] == '[' || value[0] == '{':
		return problem.Invalid("wrong_type", "%s takes a single value, not a list or an object.", f.Label).On(f.Name())
	case f.Type == ChoiceType && !slices.Contains(f.Choices, text):
		return f.errNoChoice(text).On(f.Name())
	}
	return err
}

// Text returns a stored value as an input holds it, whether it fits or not.
func (f DeclaredField) Text(value Attribute) string {
	text := value.Text()
	if f.Type == SwitchType {
		if on, known := switchWords[strings.ToLower(text)]; known {
			return strconv.FormatBool(on)
		}
	}
	return text
}
