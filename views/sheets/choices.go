// Package sheets has the pages that import a file.
package sheets

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/catalog/sheet/upload"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/ui"
)

// Look is an upload's first rows, read with the choices so far.
type Look struct {
	Upload   upload.Upload
	Choices  sheet.Choices
	File     *sheet.File
	Problems []*problem.Error
}

const (
	rowsShown = 8
	// Each role's menu lists every column, and a page can hold only so many.
	columnsShown = 200
)

// ChoicesURL returns the page of an upload's choices, filled in with form.
func ChoicesURL(saved upload.Upload, form url.Values) string {
	return strings.TrimSuffix("/imports/"+ui.ID(saved.ID)+"?"+form.Encode(), "?")
}

func (l Look) readable() bool { return len(l.File.Names) > 0 }

// isText is also true of a file that the encoding kept from being read.
func (l Look) isText() bool {
	format := l.File.Table.Format
	return format == table.CSV || format == table.JSONLines || l.Choices.Encoding != ""
}

func (l Look) names() []string { return l.File.Names[:min(len(l.File.Names), columnsShown)] }

// head returns the first rows of the file, down to a few below its header.
func (l Look) head() []table.Row {
	rows := l.File.Table.Head
	header := slices.IndexFunc(rows, func(row table.Row) bool { return row.Line == l.File.HeaderLine })
	return rows[:min(len(rows), header+1+rowsShown)]
}

func (l Look) firstRows() []table.Row {
	rows := l.File.FirstRows()
	return rows[:min(len(rows), rowsShown)]
}

// filledIn returns form with the proposals in every field that it leaves open.
func (l Look) filledIn(form ui.Form) ui.Form {
	values := url.Values{"note": {l.Upload.Name}}
	maps.Copy(values, form.Values)
	if !values.Has("number_format") {
		values.Set("number_format", string(l.File.LikelyNumbers()))
	}
	values.Set("purpose", string(l.Choices.Purpose))
	values.Set("sheet", l.File.Table.Sheet)
	for role, index := range l.File.Columns {
		values.Set(role.Option(), columnValue(index))
	}
	form.Values = values
	return form
}

// chosenRoles lists the roles that have a column.
func (l Look) chosenRoles() []sheet.Role {
	return slices.DeleteFunc(l.Choices.Purpose.Roles(), func(role sheet.Role) bool {
		_, chosen := l.File.Columns[role]
		return !chosen
	})
}

// roles returns the roles that are always on show, and those that fold away.
func (l Look) roles() (main, more []sheet.Role) {
	main = []sheet.Role{sheet.RoleSKU, l.Choices.Purpose.MainAmount()}
	if l.Choices.Purpose == sheet.Upsert {
		main = []sheet.Role{sheet.RoleSKU, sheet.RoleName, sheet.RolePrice, sheet.RoleCurrency}
	}
	return main, slices.DeleteFunc(l.Choices.Purpose.Roles(), func(role sheet.Role) bool { return slices.Contains(main, role) })
}

// usesMore reports whether anything that folds away is chosen or at fault.
func (l Look) usesMore(form ui.Form) bool {
	_, more := l.roles()
	return len(l.File.Attributes) > 0 || slices.ContainsFunc(more, func(role sheet.Role) bool {
		return slices.Contains(l.chosenRoles(), role) || slices.ContainsFunc(form.Problems, func(p *problem.Error) bool { return p.Field == role.Option() })
	})
}

// generalProblems keeps the problems that no field on the page shows beside itself.
func generalProblems(form ui.Form) ui.Form {
	fields := append(sheet.Options(), "starts_at", "ends_at", "note")
	form.Problems = slices.DeleteFunc(slices.Clone(form.Problems), func(p *problem.Error) bool {
		return slices.Contains(fields, p.Field) && !slices.Contains([]string{"purpose", "encoding", "sheet", "header_line", "attribute_column"}, p.Field)
	})
	return form
}

// notesToRefresh selects the notes under the column menus, where a question
// should go once it is answered.
func (l Look) notesToRefresh() string {
	var selectors []string
	for _, role := range l.Choices.Purpose.Roles() {
		selectors = append(selectors, "#field-"+role.Option()+"-notes")
	}
	return strings.Join(selectors, ",")
}

func columnValue(index int) string { return "#" + strconv.Itoa(index+1) }

func (l Look) columnLabel(index int) string {
	return strings.TrimSuffix(sheet.Letter(index)+" · "+catalog.Excerpt(l.File.Names[index]), " · ")
}

func (l Look) columnOptions(ctx context.Context, role sheet.Role, form ui.Form) []ui.Option {
	first := ui.Option{Value: sheet.None, Label: ui.T(ctx, "Do not import")}
	if slices.ContainsFunc(form.Problems, func(p *problem.Error) bool { return p.Field == role.Option() }) {
		// Left open, so that passing over the question is not taken for an answer.
		return append([]ui.Option{{Label: ui.T(ctx, "Choose a column")}, first}, l.columns()...)
	}
	if _, found := l.File.Columns[role]; !found && l.File.Table.Format == table.JSONLines {
		// Only the first rows have been read, and any row may bring a new key.
		return append([]ui.Option{{Label: ui.T(ctx, "If a later row has it")}, first}, l.columns()...)
	}
	return append([]ui.Option{first}, l.columns()...)
}

func (l Look) columns() []ui.Option {
	var options []ui.Option
	for index := range l.names() {
		options = append(options, ui.Option{Value: columnValue(index), Label: l.columnLabel(index)})
	}
	return options
}

func (l Look) sheetOptions() []ui.Option {
	var options []ui.Option
	for _, name := range l.File.Table.Sheets {
		options = append(options, ui.Option{Value: name, Label: name})
	}
	return options
}

func (l Look) headerOptions(ctx context.Context) []ui.Option {
	options := []ui.Option{{Label: ui.T(ctx, "Find it for me")}, {Value: sheet.None, Label: ui.T(ctx, "There is none")}}
	if l.Choices.HeaderLine == 0 && l.File.HeaderLine == sheet.NoHeader {
		options[0].Label = ui.T(ctx, "None was found")
	} else if l.Choices.HeaderLine == 0 {
		options[0].Label = ui.T(ctx, "Found on line %d", l.File.HeaderLine)
	}
	for _, row := range l.File.Table.Head {
		start := catalog.Excerpt(strings.Join(row.Cells[:min(len(row.Cells), 3)], ", "))
		options = append(options, ui.Option{Value: strconv.Itoa(row.Line), Label: ui.T(ctx, "Line %d: %s", row.Line, start)})
	}
	return options
}

// valueRead returns what an item takes from the column of a role.
func (l Look) valueRead(item batch.Item, row table.Row, role sheet.Role) string {
	if role == sheet.RoleSKU && item.SKU != "" {
		return catalog.Excerpt(item.SKU)
	}
	if text, ok := item.Set[role.Field()]; ok {
		return catalog.Excerpt(text)
	}
	return catalog.Excerpt(row.Cell(l.File.Columns[role]))
}

// problemsIn returns an item's problems with one role; those of the whole row go with the first.
func (l Look) problemsIn(item batch.Item, role sheet.Role) []*problem.Error {
	return slices.DeleteFunc(problem.All(item.Problem), func(p *problem.Error) bool {
		return p.Field != string(role) && (p.Field != "" || role != l.chosenRoles()[0])
	})
}
