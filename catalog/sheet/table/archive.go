package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/internal/problem"
)

// Limits on a workbook, which cannot be streamed as text is.
const (
	MaxWorkbookBytes = 50 << 20
	MaxUnpackedBytes = 256 << 20
	// maxIndexBytes bounds the parts that excelize decodes whole, such as the styles.
	maxIndexBytes = 16 << 20
	maxParts      = 10_000
	maxNesting    = 64
)

// checkArchive refuses a workbook past the limits before any of it is unpacked.
// It then checks the XML, since excelize ends a sheet at a syntax error without
// reporting it, and the rows after would be lost in silence.
func checkArchive(packed []byte) error {
	if len(packed) > MaxWorkbookBytes {
		return problem.TooLarge("workbook_too_large", "The workbook is larger than %s MB. Split it, or save it as CSV.", strconv.Itoa(MaxWorkbookBytes>>20))
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return errDamaged(err)
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(partName(part), "workbook.xml") }) {
		return errNotATable()
	}
	var unpacked uint64
	for _, part := range archive.File {
		// archive/zip fails a part that is longer than it declares.
		unpacked += min(part.UncompressedSize64, MaxUnpackedBytes+1)
		if unpacked > MaxUnpackedBytes || len(archive.File) > maxParts || (isIndex(part) && part.UncompressedSize64 > maxIndexBytes) {
			return problem.TooLarge("unpacks_too_large", "The workbook holds too much once unpacked (the limit is %s MB of cells and pictures, and %s MB of styles). Split it, or save it as CSV.",
				strconv.Itoa(MaxUnpackedBytes>>20), strconv.Itoa(maxIndexBytes>>20))
		}
	}
	for _, part := range archive.File {
		if !isIndex(part) && !holdsCells(part) {
			continue
		}
		if err := checkXML(part); err != nil {
			return err
		}
	}
	return nil
}

func partName(part *zip.File) string {
	return strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))
}

func isIndex(part *zip.File) bool {
	name := partName(part)
	return path.Ext(name) == ".rels" || slices.Contains(
		[]string{"workbook.xml", "styles.xml", "theme1.xml", "calcchain.xml", "[content_types].xml"}, path.Base(name))
}

func holdsCells(part *zip.File) bool {
	folder, name := path.Split(partName(part))
	return name == "sharedstrings.xml" || (path.Base(folder) == "worksheets" && path.Ext(name) == ".xml")
}

func checkXML(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return errDamaged(err)
	}
	defer content.Close()
	decoder := xml.NewDecoder(content)
	var cell cellWatch
	for depth := 0; depth <= maxNesting; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return errDamaged(fmt.Errorf("%s: %w", part.Name, err))
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		if cell.endsUncalculated(token) {
			return problem.Invalid("not_calculated", "The formula in cell %s has never been calculated. Open the workbook in a spreadsheet and save it again.", cell.name)
		}
	}
	return errDamaged(fmt.Errorf("%s is nested more than %d deep", part.Name, maxNesting))
}

// cellWatch follows a worksheet's cells. A script may write a formula without
// its result, which would pass for a blank price.
type cellWatch struct {
	name, element   string
	formula, result bool
}

func (c *cellWatch) endsUncalculated(token xml.Token) bool {
	switch token := token.(type) {
	case xml.StartElement:
		if c.element = token.Name.Local; c.element == "c" {
			*c = cellWatch{}
			for _, attribute := range token.Attr {
				if attribute.Name.Local == "r" {
					c.name = attribute.Value
				}
				c.result = c.result || (attribute.Name.Local == "t" && attribute.Value == "str") // text, which may be empty
			}
		}
		c.formula = c.formula || c.element == "f"
	case xml.CharData:
		c.result = c.result || c.element != "f"
	case xml.EndElement:
		return token.Name.Local == "c" && c.formula && !c.result
	}
	return false
}
