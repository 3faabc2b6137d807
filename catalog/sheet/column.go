package sheet

import (
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Letter returns what a spreadsheet calls the column at an index.
func Letter(index int) string {
	letter, _ := excelize.ColumnNumberToName(index + 1) // table.MaxColumns keeps it in range
	return letter
}

// Label names a column for a message: by its header if it has one.
func (l Layout) Label(index int) string {
	if l.Names[index] == "" {
		return Letter(index)
	}
	return catalog.Excerpt(l.Names[index])
}

// find returns the index of a column given by header, letter or number.
func (l Layout) find(choice string) (int, *problem.Error) {
	choice = strings.TrimSpace(choice)
	number, numbered := strings.CutPrefix(choice, "#")
	position, err := strconv.Atoi(number)
	if !numbered || err != nil {
		switch named := l.named(choice); len(named) {
		case 0:
		case 1:
			return named[0], nil
		default:
			return 0, problem.Invalid("ambiguous_column", "Columns %s and %s are both named “%s”. Choose one by its letter.", Letter(named[0]), Letter(named[1]), catalog.Excerpt(choice))
		}
	}
	if err != nil && len(choice) <= len("ZZ") {
		position, _ = excelize.ColumnNameToNumber(choice) // below 1 if it is no letter
	}
	if position < 1 || position > len(l.Names) {
		return 0, problem.Invalid("unknown_column", "The file has no column “%s”. It has: %s.", catalog.Excerpt(choice), l.labels(l.where(func(int) bool { return true })))
	}
	return position - 1, nil
}

// named prefers the exact name, so that "Price ($)" can be told from "Price (€)".
func (l Layout) named(name string) []int {
	if exact := l.where(func(i int) bool { return strings.EqualFold(l.Names[i], name) }); exact != nil || fold(name) == "" {
		return exact
	}
	return l.where(func(i int) bool { return fold(l.Names[i]) == fold(name) })
}

func (l Layout) where(wanted func(index int) bool) []int {
	var indexes []int
	for index := range l.Names {
		if wanted(index) {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func (l Layout) labels(indexes []int) string {
	const most = 20
	var labels []string
	for _, index := range indexes[:min(len(indexes), most)] {
		labels = append(labels, l.Label(index))
	}
	if len(indexes) > most {
		labels = append(labels, "…")
	}
	return strings.Join(labels, ", ")
}
