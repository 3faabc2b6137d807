package sheet

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

// Layout says where in a file each thing is: the operator's choices, completed
// by proposals.
type Layout struct {
	// HeaderLine is NoHeader if no line names the columns.
	HeaderLine int
	// Names has an entry for each column, empty where it has no header.
	Names []string
	// Columns and Attributes hold zero-based indexes into Names.
	Columns    map[Role]int
	Attributes []int
}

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

// RoleOf returns the role of the column at an index, or "".
func (l Layout) RoleOf(index int) Role {
	for role, at := range l.Columns {
		if at == index {
			return role
		}
	}
	return ""
}

// Unread lists the named columns that have no role, for a message.
func (l Layout) Unread() string {
	return l.labels(l.where(func(index int) bool {
		return l.Names[index] != "" && l.RoleOf(index) == "" && !slices.Contains(l.Attributes, index)
	}))
}

func (l Layout) has(role Role) bool {
	_, ok := l.Columns[role]
	return ok
}

// layOut returns as much of the layout as it can settle, and with it a problem
// for each choice that the operator must still make.
func layOut(file *table.Reader, choices Choices) (Layout, error) {
	layout := Layout{HeaderLine: NoHeader, Columns: map[Role]int{}}
	if file.Format == table.JSONLines {
		layout.Names = slices.Clone(file.Keys())
	} else if err := layout.findHeader(file.Head, choices); err != nil {
		return layout, err
	}
	var problems []error
	for _, role := range choices.Purpose.Roles() {
		if choice := choices.Columns[role]; choice != "" && choice != None {
			problems = append(problems, layout.assign(role, choice))
		}
	}
	for _, choice := range choices.AttributeColumns {
		if index, err := layout.find(choice); err != nil {
			problems = append(problems, err.On("attribute_column"))
		} else {
			layout.Attributes = append(layout.Attributes, index)
		}
	}
	problems = append(problems, layout.propose(file, choices))
	if err := errors.Join(problems...); err != nil {
		return layout, err
	}
	return layout, layout.check(choices)
}

func (l *Layout) findHeader(head []table.Row, choices Choices) error {
	l.HeaderLine = choices.HeaderLine
	if l.HeaderLine == 0 {
		l.HeaderLine = proposeHeader(head, choices)
	}
	width := 0
	for _, row := range head {
		if row.Line == l.HeaderLine {
			l.Names = slices.Clone(row.Cells)
		}
		if row.Line >= l.HeaderLine {
			width = max(width, len(row.Cells))
		}
	}
	found := l.Names != nil
	l.Names = append(l.Names, make([]string, width-len(l.Names))...)
	if !found && l.HeaderLine != NoHeader {
		return problem.Invalid("no_such_header", "Line %s cannot be the header: it is empty, or not among the first %s rows.",
			strconv.Itoa(l.HeaderLine), strconv.Itoa(table.HeadRows)).On("header_line")
	}
	return nil
}

func (l *Layout) assign(role Role, choice string) error {
	index, err := l.find(choice)
	if err != nil {
		return err.On(role.Option())
	}
	if other := l.RoleOf(index); other != "" {
		return problem.Invalid("column_used_twice", "Column %s cannot be both %s and %s.", l.Label(index), string(other), string(role)).On(role.Option())
	}
	l.Columns[role] = index
	return nil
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

// check finds what makes a complete layout unfit for its purpose.
func (l Layout) check(choices Choices) error {
	var problems []error
	all := l.labels(l.where(func(int) bool { return true }))
	if !l.has(RoleSKU) && !l.has(RoleID) {
		problems = append(problems, problem.Invalid("choose_column", "Choose the column that holds the SKU. The file has: %s.", all).On(RoleSKU.Option()))
	}
	changes := len(l.Attributes) > 0 || (choices.Purpose == Upsert && l.has(RoleID) && l.has(RoleSKU))
	for role := range l.Columns {
		changes = changes || (role != RoleID && role != RoleSKU && role != RoleCurrency)
	}
	if !changes {
		problems = append(problems, problem.Invalid("choose_column", "Choose the column that holds the price. The file has: %s.", all).On(RolePrice.Option()))
	}
	for field := range catalog.FieldsWith(catalog.Money).Each() {
		if role := Role(field.String()); l.has(role) && readHeader(l.Names[l.Columns[role]]).scaled {
			problems = append(problems, problem.Invalid("scaled_prices", "The header “%s” says that its numbers are not whole prices such as 19.99. Convert them, or rename the column if they are.",
				l.Label(l.Columns[role])).On(role.Option()))
		}
	}
	if len(l.Attributes) > 0 && choices.Purpose == Sale {
		problems = append(problems, problem.Invalid("unknown_role", "This import cannot set %s.", "attributes").On("attribute_column"))
	}
	return errors.Join(problems...)
}
