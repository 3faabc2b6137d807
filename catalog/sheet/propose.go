package sheet

import (
	"errors"
	"slices"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

// proposer gives a column to each role that the operator has not decided.
type proposer struct {
	*Layout
	choices Choices
	// rows are the first below the header.
	rows []table.Row
	// free holds the headers of the columns that have not been chosen.
	free []header
	// ours says that the file was made for Shelflife, so its headers mean what ours do.
	ours bool
}

func (l *Layout) propose(file *table.Reader, choices Choices) error {
	if l.HeaderLine == NoHeader && file.Format != table.JSONLines {
		l.proposePair(file.Head, choices.Purpose.MainAmount())
		return nil
	}
	p := proposer{Layout: l, choices: choices, rows: l.belowHeader(file.Head), free: make([]header, len(l.Names))}
	for index, h := range l.headers {
		if !l.isRead(index) {
			p.free[index] = h
		}
	}
	p.ours = file.Format == table.JSONLines || l.hasOwnName()
	if choices.Columns[RoleVersion] == "" {
		p.proposeVersion()
	}
	p.ours = p.ours || l.has(RoleVersion)

	problems := []error{p.proposeCost(), p.leaveOutSuppliersOwn()}
	for _, role := range choices.Purpose.Roles() {
		switch {
		case choices.Columns[role] != "" || role == RoleVersion || role == RoleCost:
		case role == RolePrice:
			problems = append(problems, p.proposePrice())
		default:
			problems = append(problems, p.proposeRole(role))
		}
	}
	// Beside a SKU, an id may well be the supplier's own.
	if choices.Purpose != Upsert && l.has(RoleSKU) && !l.has(RoleVersion) && choices.Columns[RoleID] == "" {
		delete(l.Columns, RoleID)
	}
	p.proposeOtherStatuses()
	return errors.Join(problems...)
}

// proposeOtherStatuses takes the columns that also say whether a product is sold,
// if their first rows can be understood.
func (p proposer) proposeOtherStatuses() {
	main, ok := p.Columns[RoleStatus]
	if !ok || p.headers[main].role != RoleStatus {
		return
	}
	p.otherStatuses = p.where(func(index int) bool {
		return p.free[index].role == RoleStatus && p.free[index].rank > p.headers[main].rank && !p.anyCell(index, func(cell string) bool {
			return cell != "" && !slices.Contains([]catalog.Status{catalog.OnSale, catalog.Withdrawn}, catalog.Status(plainStatus(cell, p.Names[index])))
		})
	})
}

func (p proposer) anyCell(index int, matches func(cell string) bool) bool {
	return slices.ContainsFunc(p.rows, func(row table.Row) bool { return matches(row.Cell(index)) })
}

// proposePair reads two columns without a header as SKU and amount.
func (l *Layout) proposePair(head []table.Row, amount Role) {
	used := l.filledColumns
	if len(used) == 2 && len(l.Columns) == 0 && slices.ContainsFunc(head, func(row table.Row) bool { return isNumber(row.Cell(used[1])) }) {
		l.Columns[RoleSKU], l.Columns[amount] = used[0], used[1]
	}
}

func (p proposer) proposePrice() error {
	candidates := p.where(func(index int) bool { return p.free[index].priceLike })
	var question *problem.Error
	switch {
	case len(candidates) == 0:
		return nil
	case len(candidates) > 1:
		question = problem.Invalid("choose_column", "Several columns hold prices: %s. Choose one.", p.labels(candidates))
	case p.free[candidates[0]].promotional && p.choices.Purpose != Sale:
		question = problem.Invalid("choose_column", "“%s” looks like a promotional price. Plan a sale with this file, giving its start or end; or choose that column, to make it the regular price.", p.labels(candidates))
	case p.free[candidates[0]].role != RolePrice:
		question = problem.Invalid("choose_column", "“%s” may not be the selling price. Choose the column that is.", p.labels(candidates))
	default:
		p.Columns[RolePrice] = candidates[0]
		return nil
	}
	return question.On(RolePrice.Option())
}

// proposeRole takes the column with the surest header, but a filled one before an empty one.
func (p proposer) proposeRole(role Role) error {
	candidates := p.where(func(index int) bool { return p.free[index].role == role })
	if filled := slices.DeleteFunc(slices.Clone(candidates), p.isEmpty); len(filled) > 0 {
		candidates = filled
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return p.free[a].rank - p.free[b].rank })
	switch {
	case len(candidates) > 1 && p.free[candidates[0]].rank == p.free[candidates[1]].rank:
		return problem.Invalid("ambiguous_column", "Columns %s and %s are both named “%s”. Choose one by its letter.",
			Letter(candidates[0]), Letter(candidates[1]), p.Label(candidates[0])).On(role.Option())
	case len(candidates) > 0:
		p.Columns[role] = candidates[0]
	}
	return nil
}
