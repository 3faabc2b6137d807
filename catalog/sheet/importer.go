package sheet

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"strings"
	"unicode"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

// MaxUploadBytes limits a file that comes over HTTP.
const MaxUploadBytes = table.MaxWorkbookBytes

// Importer turns files into batches.
type Importer struct {
	products *catalog.Store
	batches  *batch.Store
	gate     gate
}

// NewImporter returns an Importer that stages its drafts in batches.
func NewImporter(products *catalog.Store, batches *batch.Store) *Importer {
	return &Importer{products: products, batches: batches, gate: newGate()}
}

// Inspect is Open for a look at the first rows only. The File comes back closed.
func (im *Importer) Inspect(ctx context.Context, content io.Reader, choices Choices) (*File, error) {
	leave, err := im.gate.enter(ctx)
	if err != nil {
		return &File{Table: &table.Reader{}}, err
	}
	defer leave()
	file, err := Open(content, choices)
	if err != nil {
		return file, err
	}
	return file, file.Close()
}

// Stage makes one draft of a whole file, and returns it with the layout that it
// used. It sets spec's Source, Mode and Currency, and adds the file to its Request.
func (im *Importer) Stage(ctx context.Context, content io.Reader, choices Choices, spec batch.Spec) (batch.Batch, Layout, error) {
	timed := spec.StartsAt != nil || spec.EndsAt != nil
	if choices.Purpose == Sale && !timed {
		return batch.Batch{}, Layout{}, problem.Invalid("required", "Give the sale a start, an end, or both.").On("starts_at")
	}
	if timed && choices.Purpose != Upsert {
		choices.Purpose = Sale
	}
	leave, err := im.gate.enter(ctx)
	if err != nil {
		return batch.Batch{}, Layout{}, err
	}
	defer leave()

	digest := sha256.New()
	file, err := Open(io.TeeReader(content, digest), choices)
	if err != nil {
		return batch.Batch{}, file.Layout, err
	}
	defer file.Close()
	// Reading to the end first refuses a file that is too long or unreadable
	// before anything is written.
	rows, err := file.readAll(im.batches.CheckSize)
	if err != nil {
		return batch.Batch{}, file.Layout, err
	}
	spec = file.complete(spec)
	spec.Request += hex.EncodeToString(digest.Sum(nil))
	draft, err := im.batches.Stage(ctx, spec, func(yield func(batch.Item, error) bool) {
		for _, row := range rows {
			if !yield(file.Item(file.unpack(row)), nil) {
				return
			}
		}
	})
	return draft, file.Layout, err
}

// NoteFor makes a file's name fit to be a batch's note.
func NoteFor(fileName string) string {
	return catalog.Excerpt(strings.Join(strings.FieldsFunc(fileName, unicode.IsControl), " "))
}

func (f *File) complete(spec batch.Spec) batch.Spec {
	spec.Source, spec.Currency = batch.FromFile, f.choices.Currency
	if f.choices.Purpose == Upsert {
		spec.Mode = batch.Upsert
	}
	return spec
}

// packedRow holds only the cells that are read, so that a long file with many
// columns takes little memory while it waits.
type packedRow struct {
	line    int
	problem *problem.Error
	cells   []packedCell
}

type packedCell struct {
	index int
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
		cells := make([]packedCell, 0, len(f.Columns)+len(f.Attributes))
		keep := func(index int) { cells = append(cells, packedCell{index, strings.Clone(row.Cell(index))}) }
		for _, index := range f.Columns {
			keep(index)
		}
		for _, index := range f.Attributes {
			keep(index)
		}
		rows = append(rows, packedRow{line: row.Line, problem: row.Problem, cells: cells})
	}
}

func (f *File) unpack(packed packedRow) table.Row {
	row := table.Row{Line: packed.line, Problem: packed.problem, Cells: make([]string, len(f.Names))}
	for _, cell := range packed.cells {
		row.Cells[cell.index] = cell.text
	}
	return row
}
