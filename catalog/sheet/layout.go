package sheet

import (
	"errors"
	"slices"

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
	Keys       []KeyColumn

	// unreadSheets are a workbook's other sheets.
	unreadSheets []string
	// headers has what each of Names says.
	headers []header
	// filledColumns have a value in the first rows.
	filledColumns []int
	// otherStatuses are status columns besides the one in Columns.
	otherStatuses []int
}

// RoleOf returns the role of the column at an index, or "".
func (l Layout) RoleOf(index int) Role {
	for _, role := range everyRole {
		if at, ok := l.Columns[role]; ok && at == index {
			return role
		}
	}
	return ""
}

// Unread lists the columns that are not read, for a message.
func (l Layout) Unread() string { return l.labels(l.unread()) }

func (l Layout) unreadLabels() []string {
	var labels []string
	for _, index := range l.unread() {
		labels = append(labels, l.Label(index))
	}
	return labels
}

// unread leaves out the columns that have neither a header nor a value.
func (l Layout) unread() []int {
	return l.where(func(index int) bool { return !l.isRead(index) && (l.Names[index] != "" || !l.isEmpty(index)) })
}

func (l Layout) isRead(index int) bool {
	return l.RoleOf(index) != "" || slices.Contains(l.Attributes, index) || slices.Contains(l.otherStatuses, index) ||
		slices.Contains(l.keyIndexes(), index)
}

func (l Layout) isEmpty(index int) bool { return !slices.Contains(l.filledColumns, index) }

func (l Layout) belowHeader(head []table.Row) []table.Row {
	return slices.DeleteFunc(slices.Clone(head), func(row table.Row) bool { return row.Line <= l.HeaderLine })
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
	layout.describeColumns(layout.belowHeader(file.Head))
	layout.unreadSheets = slices.DeleteFunc(slices.Concat(file.Sheets, file.HiddenSheets), func(name string) bool { return name == file.Sheet })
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
	for index := range layout.Names {
		if err := layout.takeKeyColumn(index, choices.Purpose); err != nil {
			problems = append(problems, err)
		}
	}
	problems = append(problems, layout.propose(file, choices))
	if err := errors.Join(problems...); err != nil {
		return layout, err
	}
	return layout, layout.check(choices)
}

func (l *Layout) describeColumns(rows []table.Row) {
	for index, name := range l.Names {
		l.headers = append(l.headers, readHeader(name))
		if slices.ContainsFunc(rows, func(row table.Row) bool { return row.Cell(index) != "" }) {
			l.filledColumns = append(l.filledColumns, index)
		}
	}
}

func (l *Layout) assign(role Role, choice string) error {
	index, err := l.find(choice)
	if err != nil {
		return err.On(role.Option())
	}
	// A small shop may have nothing but a name to tell its products by.
	if other := l.RoleOf(index); other != "" && (other != RoleSKU || role != RoleName) {
		return problem.Invalid("column_used_twice", "Column %s cannot be both %s and %s.", l.Label(index), string(other), string(role)).On(role.Option())
	}
	l.Columns[role] = index
	return nil
}

// check finds what makes a complete layout unfit for its purpose.
func (l Layout) check(choices Choices) error {
	var problems []error
	all := l.labels(l.where(func(int) bool { return true }))
	if !l.has(RoleSKU) && !l.has(RoleID) {
		problems = append(problems, problem.Invalid("choose_column", "Choose the column that holds the SKU. The file has: %s.", all).On(RoleSKU.Option()))
	}
	changes := len(l.Attributes)+len(l.Keys) > 0 || ((choices.Purpose == Upsert || l.has(RoleVersion)) && l.has(RoleID) && l.has(RoleSKU))
	for role := range l.Columns {
		changes = changes || !slices.Contains([]Role{RoleID, RoleSKU, RoleCurrency, RoleVersion}, role)
	}
	if choices.Purpose == Costs && !l.has(RoleCost) {
		problems = append(problems, problem.Invalid("choose_column", "Choose the column that holds the cost. The file has: %s.", all).On(RoleCost.Option()))
	} else if !changes {
		problems = append(problems, problem.Invalid("choose_column", "Choose the column that holds the price. The file has: %s.", all).On(RolePrice.Option()))
	}
	for field := range catalog.FieldsWith(catalog.Money).Each() {
		if role := Role(field.String()); l.has(role) && l.headers[l.Columns[role]].scaled {
			problems = append(problems, problem.Invalid("scaled_prices", "The header “%s” says that its numbers are not whole prices such as 19.99. Convert them, or rename the column if they are.",
				l.Label(l.Columns[role])).On(role.Option()))
		}
	}
	if len(l.Attributes) > 0 && !choices.Purpose.setsEveryField() {
		problems = append(problems, problem.Invalid("unknown_role", "This import cannot set %s.", "attributes").On("attribute_column"))
	}
	return errors.Join(problems...)
}
