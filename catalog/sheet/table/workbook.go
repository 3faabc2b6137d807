package table

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/shelflife/shelflife/internal/problem"
)

// workbook is what the sheets of an XLSX file (ECMA-376) share.
//
// Workbooks are written with excelize, but not read with it: it takes a cell
// that it cannot parse for a blank, and its time and memory have no bound.
type workbook struct {
	*archive
	sheets []sheetEntry
	// targets gives the part for each relationship, by its id and by its type.
	targets map[string]string
	strings sharedStrings
	styles  styles
	// date1904 says that dates count from 1904, not 1900.
	date1904 bool
	// recalculates says that the program which saved the file left its formulas
	// for a spreadsheet to calculate.
	recalculates bool
}

type sheetEntry struct {
	name, relationship string
	hidden             bool
}

func (r *Reader) openWorkbook(ctx context.Context, file io.Reader, options Options) error {
	book, err := readWorkbook(ctx, file)
	if err != nil {
		return err
	}
	r.Format = XLSX
	var candidates []sheetEntry
	for _, entry := range book.sheets {
		if entry.hidden {
			r.HiddenSheets = append(r.HiddenSheets, entry.name)
			continue
		}
		r.Sheets = append(r.Sheets, entry.name)
		if options.Sheet == "" || strings.EqualFold(entry.name, options.Sheet) {
			candidates = append(candidates, entry)
		}
	}
	switch {
	case len(r.Sheets) == 0:
		return errNotATable()
	case len(candidates) == 0:
		return problem.Invalid("unknown_sheet", "The workbook has no sheet named %s. It has: %s.", options.Sheet, strings.Join(r.Sheets, ", ")).On("sheet")
	}
	return r.chooseSheet(ctx, book, candidates, options)
}

// chooseSheet passes over covers and instructions to the first sheet with a
// header. Failing that, it takes the first that is not empty.
func (r *Reader) chooseSheet(ctx context.Context, book *workbook, candidates []sheetEntry, options Options) error {
	const maxCellsSearched = 10_000
	searched := 0
	for _, entry := range candidates {
		content, err := book.open(ctx, book.targets[entry.relationship], MaxUnpackedBytes)
		if err != nil {
			return err
		}
		rows := source((&worksheet{book: book, part: content}).next)
		head, err := rows.head()
		if err != nil {
			return err
		}
		hasHeader := options.hasHeader(head)
		if hasHeader || len(r.Head) == 0 {
			r.Sheet, r.source, r.Head = entry.name, rows, head
		}
		for _, row := range head {
			searched += len(row.Cells)
		}
		if hasHeader || searched >= maxCellsSearched {
			break
		}
	}
	return nil
}

func readWorkbook(ctx context.Context, file io.Reader) (*workbook, error) {
	packed, err := openArchive(file)
	if err != nil {
		return nil, err
	}
	book := &workbook{archive: packed, targets: map[string]string{}}
	folder, name := path.Split(book.mainPart)
	if err := book.readPart(ctx, book.mainPart, maxIndexBytes, book.readSheetList); err != nil {
		return nil, err
	}
	if err := book.readPart(ctx, folder+"_rels/"+name+".rels", maxIndexBytes, book.readRelationships); err != nil {
		return nil, err
	}
	if err := book.readPart(ctx, cmp.Or(book.targets["styles"], folder+"styles.xml"), maxIndexBytes, book.styles.read); err != nil {
		return nil, err
	}
	return book, book.readPart(ctx, cmp.Or(book.targets["sharedStrings"], folder+"sharedstrings.xml"), MaxUnpackedBytes, book.strings.read)
}

// readPart passes over a part that is missing: whatever needs it then fails.
func (b *workbook) readPart(ctx context.Context, name string, limit int64, read func(*part) error) error {
	if b.parts[name] == nil {
		return nil
	}
	p, err := b.open(ctx, name, limit)
	if err != nil {
		return err
	}
	err = read(p)
	return cmp.Or(p.failure(), err)
}

func (b *workbook) readSheetList(p *part) error {
	const maxSheets, maxNameBytes = 1000, 255
	for e := range p.elements() {
		switch {
		case e.is("workbook", "workbookPr"):
			b.date1904 = e.isSet("date1904")
		case e.is("workbook", "calcPr"):
			b.recalculates = e.isSet("fullCalcOnLoad")
		case e.is("sheets", "sheet"):
			name := e.attribute("name")
			if len(b.sheets) == maxSheets || len(name) > maxNameBytes {
				return errDamaged(errors.New("too many sheets, or too long a name for one"))
			}
			b.sheets = append(b.sheets, sheetEntry{
				name: unescape(name), relationship: e.attribute("id"),
				hidden: slices.Contains([]string{"hidden", "veryHidden"}, e.attribute("state")),
			})
		}
	}
	return nil
}

func (b *workbook) readRelationships(p *part) error {
	for e := range p.elements() {
		if e.name != "Relationship" {
			continue
		}
		target := e.attribute("Target")
		name := partName(target)
		if !path.IsAbs(target) {
			name = partName(path.Dir(b.mainPart) + "/" + target)
		}
		if b.parts[name] != nil {
			b.targets[e.attribute("Id")], b.targets[path.Base(e.attribute("Type"))] = name, name
		}
	}
	return nil
}

// sharedStrings is the table in which most programs store each text once. The
// texts stand end to end, since a string header each could outweigh them.
type sharedStrings struct {
	text strings.Builder
	ends []uint32
}

func (s *sharedStrings) read(p *part) error {
	for e := range p.elements() {
		if e.name == "si" {
			s.text.WriteString(strings.TrimFunc(p.richText(), isPadding))
			s.ends = append(s.ends, uint32(s.text.Len())) //nolint:gosec // below MaxUnpackedBytes
		}
	}
	return nil
}

func (s *sharedStrings) at(index int) (text string, ok bool) {
	if index < 0 || index >= len(s.ends) {
		return "", false
	}
	var start uint32
	if index > 0 {
		start = s.ends[index-1]
	}
	return s.text.String()[start:s.ends[index]], true
}
