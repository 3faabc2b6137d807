package sheet

import (
	"slices"
	"strconv"

	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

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

// minHeaderScore is the score from which a row is a header whatever else it holds.
const minHeaderScore = 2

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
	if bestScore >= minHeaderScore {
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
