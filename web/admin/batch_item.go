package admin

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
)

// rawItem is one object of "items", with its values still as JSON.
type rawItem map[string]json.RawMessage

// item keeps what is wrong as the item's Problem, so that skip_errors covers it.
func (raw rawItem) item() batch.Item {
	item := batch.Item{Set: catalog.Patch{}}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(raw)) {
		value := raw[name]
		field, known := catalog.FieldNamed(name)
		var err *problem.Error
		switch {
		case name == "id":
			item.ID, err = positiveInteger(value)
		case name == "version":
			item.Version, err = positiveInteger(value)
		case name == "base_version":
			item.Base, err = positiveInteger(value)
		case name == "sku":
			item.SKU, err = fieldText(catalog.FieldSKU, value)
		case name == "new_sku":
			item.Set[catalog.FieldSKU], err = fieldText(catalog.FieldSKU, value)
		case name == "attributes_patch":
			item.AttributesPatch, err = raw.attributesPatch()
		case known:
			item.Set[field], err = fieldText(field, value)
		default:
			err = errUnknownField(name)
		}
		if err != nil {
			problems = append(problems, err.On(catalog.Excerpt(name)))
		}
		if len(problems) == maxItemProblems {
			break
		}
	}
	item.Problem = errors.Join(problems...)
	return item
}

const maxItemProblems = 16

func (raw rawItem) attributesPatch() (string, *problem.Error) {
	if _, whole := raw["attributes"]; whole {
		return "", problem.Invalid("attribute_twice", "Give either attributes or attributes_patch.")
	}
	return string(raw["attributes_patch"]), nil
}

func positiveInteger(value json.RawMessage) (int64, *problem.Error) {
	n, err := strconv.ParseInt(string(value), 10, 64)
	if err != nil || n < 1 {
		return 0, problem.Invalid("wrong_type", "This must be a positive integer, such as 123.")
	}
	return n, nil
}

// unquoted marks the fields whose text is their JSON.
const unquoted = catalog.Integer | catalog.Switch | catalog.Object

// fieldText turns a JSON value into the text that a catalog.Patch holds.
func fieldText(field catalog.Fields, value json.RawMessage) (string, *problem.Error) {
	text := string(value)
	switch {
	case text == "null" && field.Is(catalog.Clearable):
		return "", nil
	case field.Is(catalog.Switch) && text != "true" && text != "false":
		return "", errWantSwitch()
	case field.Is(catalog.Integer) && value[0] == '"':
		return "", problem.Invalid("wrong_type", "This must be a number, without quotes.")
	case field.Is(unquoted):
		return text, nil
	case value[0] == '"' && json.Unmarshal(value, &text) == nil:
		return text, nil
	case field.Is(catalog.Money):
		return "", problem.Invalid("wrong_type", `Money is a decimal string, such as "19.99".`)
	default:
		return "", errWantString()
	}
}

// eachElement calls visit with each element of a JSON array until it returns
// false. The element is only good until then.
func eachElement(array json.RawMessage, visit func(element json.RawMessage) bool) error {
	decoder := json.NewDecoder(bytes.NewReader(array))
	if start, _ := decoder.Token(); start != json.Delim('[') {
		return problem.Invalid("wrong_type", "This must be an array of objects, one for each product.").On("items")
	}
	var element json.RawMessage
	for decoder.More() {
		if err := decoder.Decode(&element); err != nil || !visit(element) {
			return err
		}
	}
	return nil
}

// streamItems decodes items as they are staged, which takes far less memory
// than decoding them all first.
func streamItems(array json.RawMessage) batch.Items {
	return func(yield func(batch.Item, error) bool) {
		err := eachElement(array, func(element json.RawMessage) bool {
			var raw rawItem
			if json.Unmarshal(element, &raw) != nil {
				return yield(batch.Item{Problem: problem.Invalid("wrong_type", "An item must be a JSON object.").On("items")}, nil)
			}
			return yield(raw.item(), nil)
		})
		if err != nil {
			yield(batch.Item{}, err)
		}
	}
}
