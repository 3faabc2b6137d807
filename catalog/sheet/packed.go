package sheet

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

// packedRow holds only the cells that are read, so that a long file with many
// columns takes little memory while it waits.
type packedRow struct {
	line    int
	problem *problem.Error
	cells   []packedCell
}

type packedCell struct {
	index int
	kind  table.Kind
	text  string
}

func (f *File) readAll(checkSize func(rows int) error) ([]packedRow, error) {
	var rows []packedRow
	for {
		row, err := f.Next()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err == nil {
			err = checkSize(len(rows) + 1)
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, f.pack(row))
	}
}

func (f *File) pack(row table.Row) packedRow {
	read := slices.AppendSeq(slices.Concat(f.Attributes, f.otherStatuses, f.keyIndexes()), maps.Values(f.Columns))
	cells := make([]packedCell, len(read))
	for i, index := range read {
		cells[i] = packedCell{index: index, kind: row.Kind(index), text: row.Cell(index)}
		if f.Table.Format == table.CSV {
			cells[i].text = strings.Clone(cells[i].text) // it would keep its whole line in memory
		}
	}
	return packedRow{line: row.Line, problem: row.Problem, cells: cells}
}

func (f *File) unpack(packed []packedRow) []table.Row {
	rows := make([]table.Row, len(packed))
	for i, p := range packed {
		rows[i] = table.Row{Line: p.line, Problem: p.problem, Cells: make([]string, len(f.Names)), Kinds: make([]table.Kind, len(f.Names))}
		for _, cell := range p.cells {
			rows[i].Cells[cell.index], rows[i].Kinds[cell.index] = cell.text, cell.kind
		}
	}
	return rows
}
