package sheet

import (
	"errors"
	"slices"

	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

// sureHeader is the score from which a row is a header whatever else it holds.
const sureHeader = 2

// proposeHeader picks the row that names the most, and so passes over a title.
// If no name is known, it is the first of the fullest rows, unless that holds a number.
func proposeHeader(head []table.Row, choices Choices) int {
	best, bestScore := head[0], 0
	fullest := head[0]
	for _, row := range head {
		if score := choices.headerScore(row.Cells); score > bestScore {
			best, bestScore = row, score
		}
		if filled(row) > filled(fullest) {
			fullest = row
		}
	}
	if bestScore >= sureHeader {
		return best.Line
	}
	for _, row := range head {
		if row.Line > fullest.Line || slices.ContainsFunc(row.Cells, isNumber) {
			break
		}
		if row.Line == fullest.Line || (row.Line == best.Line && bestScore > 0 && filled(row) > 1) {
			return row.Line
		}
	}
	return NoHeader
}

func filled(row table.Row) int {
	count := 0
	for _, cell := range row.Cells {
		if cell != "" {
			count++
		}
	}
	return count
}

func isNumber(cell string) bool { return fits(cell, DecimalPoint) || fits(cell, DecimalComma) }

func fits(cell string, format NumberFormat) bool {
	_, err := ParsePrice(cell, format)
	return err == nil
}

// propose gives a column to each role that the operator has not decided.
func (l *Layout) propose(file *table.Reader, choices Choices) error {
	if l.HeaderLine == NoHeader && file.Format != table.JSONLines {
		l.proposePair(file.Head)
		return nil
	}
	headers := make([]header, len(l.Names))
	for index, name := range l.Names {
		if l.RoleOf(index) == "" && !slices.Contains(l.Attributes, index) {
			headers[index] = readHeader(name)
		}
	}
	hasPrice := l.has(RolePrice) || slices.ContainsFunc(headers, func(h header) bool { return h.priceLike })
	madeForUs := file.Format == table.JSONLines || slices.ContainsFunc(l.Names, func(name string) bool { return slices.Contains(ownNames, fold(name)) })
	priceList := choices.Purpose != Upsert && hasPrice && !madeForUs

	var problems []error
	for _, role := range choices.Purpose.Roles() {
		switch {
		case choices.Columns[role] != "":
		case priceList && slices.Contains(suppliersOwn, role):
		case role == RolePrice:
			problems = append(problems, l.proposePrice(headers))
		default:
			problems = append(problems, l.proposeRole(role, headers))
		}
	}
	// Beside a SKU, an id may well be the supplier's own.
	if choices.Purpose != Upsert && l.has(RoleSKU) && choices.Columns[RoleID] == "" {
		delete(l.Columns, RoleID)
	}
	return errors.Join(problems...)
}

// suppliersOwn are the roles not proposed in a price list, where they hold the
// supplier's wording, a weight in grams, or the state of the supplier's stock.
var suppliersOwn = []Role{RoleName, RoleDescription, RoleWeight, RoleStatus, RoleAttributes}

// proposePair reads two columns without a header as SKU and price.
func (l *Layout) proposePair(head []table.Row) {
	used := l.where(func(index int) bool {
		return slices.ContainsFunc(head, func(row table.Row) bool { return row.Cell(index) != "" })
	})
	if len(used) == 2 && len(l.Columns) == 0 && slices.ContainsFunc(head, func(row table.Row) bool { return isNumber(row.Cell(used[1])) }) {
		l.Columns[RoleSKU], l.Columns[RolePrice] = used[0], used[1]
	}
}

func (l *Layout) proposePrice(headers []header) error {
	candidates := l.where(func(index int) bool { return headers[index].priceLike })
	switch {
	case len(candidates) > 1:
		return problem.Invalid("choose_column", "Several columns hold prices: %s. Choose one.", l.labels(candidates)).On(RolePrice.Option())
	case len(candidates) == 1 && headers[candidates[0]].role != RolePrice:
		return problem.Invalid("choose_column", "“%s” may not be the selling price. Choose the column that is.", l.labels(candidates)).On(RolePrice.Option())
	case len(candidates) == 1:
		l.Columns[RolePrice] = candidates[0]
	}
	return nil
}

func (l *Layout) proposeRole(role Role, headers []header) error {
	for rank := range usualNames[role] {
		candidates := l.where(func(index int) bool { return headers[index].role == role && headers[index].rank == rank })
		if len(candidates) > 1 {
			return problem.Invalid("ambiguous_column", "Columns %s and %s are both named “%s”. Choose one by its letter.",
				Letter(candidates[0]), Letter(candidates[1]), l.Label(candidates[0])).On(role.Option())
		}
		if len(candidates) == 1 {
			l.Columns[role] = candidates[0]
			break
		}
	}
	return nil
}

// LikelyNumbers returns the one format that the first prices point to, if any.
// It is for an operator to confirm, and is never used unasked.
func (f *File) LikelyNumbers() NumberFormat {
	var onlyPoint, onlyComma bool
	for _, row := range f.FirstRows() {
		if index, ok := f.Columns[RolePrice]; ok {
			point, comma := fits(row.Cell(index), DecimalPoint), fits(row.Cell(index), DecimalComma)
			onlyPoint, onlyComma = onlyPoint || (point && !comma), onlyComma || (comma && !point)
		}
	}
	switch {
	case onlyPoint == onlyComma:
		return Unconfirmed
	case onlyPoint:
		return DecimalPoint
	default:
		return DecimalComma
	}
}

// TryLikelyNumbers reads prices by LikelyNumbers from now on, to show an
// operator what confirming that format would give.
func (f *File) TryLikelyNumbers() { f.choices.Numbers = f.LikelyNumbers() }
