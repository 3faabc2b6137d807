package edit

import (
	"errors"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/internal/problem"
)

// Item turns what was typed or pasted for a product into an item. Its amounts
// may be written as a spreadsheet shows them, such as ¥1,299.00. If one cannot
// be read, the item's Problem names it and every other field at fault.
func Item(id, version int64, typed catalog.Patch, currency catalog.Currency) batch.Item {
	var problems []error
	for field := range (typed.Fields() & catalog.FieldsWith(catalog.Money)).Each() {
		if strings.TrimSpace(typed[field]) == "" {
			continue
		}
		var err *problem.Error
		if typed[field], err = plainAmount(typed[field], currency); err != nil {
			problems = append(problems, err.On(field.String()))
			delete(typed, field)
		}
	}
	item := batch.Item{ID: id, Version: version, Set: typed}
	if problems != nil {
		item.Problem = errors.Join(append(problems, typed.Check())...)
	}
	return item
}

// plainAmount has no number format to go by, as an import has. A point before
// three digits is a decimal point only in a currency that has three decimals.
func plainAmount(text string, currency catalog.Currency) (string, *problem.Error) {
	price, err := sheet.ParsePrice(text, sheet.Unconfirmed)
	if err == nil {
		return price.In(currency)
	}
	if err.Code != "ambiguous_price" {
		return "", err
	}
	switch _, err := currency.Parse(text); {
	case err == nil && currency.Digits() >= 3:
		return text, nil
	case err != nil && err.Code == "too_many_decimals":
		return "", err
	}
	return "", problem.Invalid("ambiguous_price", "%s can be read in two ways. Write it plainly, such as 1299 or 12.50.", text)
}
