package table

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/internal/problem"
)

// Limits on a workbook, which cannot be streamed as text is.
const (
	MaxWorkbookBytes = 50 << 20
	MaxUnpackedBytes = 256 << 20
	// maxExpansion bounds the work by the file's size: both the XML that is read
	// and the text of the rows may be this many times the file, or 1 MB if that is
	// more. Spreadsheets' own files expand about tenfold.
	maxExpansion = 50
	// maxTokensPerByte does the same for XML tokens and attributes, which take far
	// longer to parse than text. Spreadsheets' own files have one or two.
	maxTokensPerByte = 6
	// maxIndexBytes bounds each part that holds no cells, such as the styles.
	maxIndexBytes = 16 << 20
	maxParts      = 10_000
)

// archive is a workbook's ZIP file, and what may still be taken out of it.
type archive struct {
	parts map[string]*zip.File // by partName
	// mainPart lists the sheets.
	mainPart string

	xmlLeft, tokensLeft, textLeft int64
}

func openArchive(file io.Reader) (*archive, error) {
	packed, err := io.ReadAll(io.LimitReader(file, MaxWorkbookBytes+1))
	if err != nil {
		return nil, err
	}
	if len(packed) > MaxWorkbookBytes {
		return nil, problem.TooLarge("workbook_too_large", "The workbook is larger than %s MB. Split it, or save it as CSV.", strconv.Itoa(MaxWorkbookBytes>>20))
	}
	size := int64(len(packed))
	zipped, err := zip.NewReader(bytes.NewReader(packed), size)
	if err != nil {
		return nil, errDamaged(err)
	}
	size = max(size, 1<<20)
	a := &archive{
		parts:   map[string]*zip.File{},
		xmlLeft: min(maxExpansion*size, MaxUnpackedBytes), tokensLeft: maxTokensPerByte * size, textLeft: maxExpansion * size,
	}
	var unpacked uint64
	for _, entry := range zipped.File {
		// archive/zip fails a part that is longer than it declares.
		if unpacked += min(entry.UncompressedSize64, MaxUnpackedBytes+1); unpacked > MaxUnpackedBytes || len(zipped.File) > maxParts {
			return nil, errUnpacksTooLarge()
		}
		name := partName(entry.Name)
		if a.parts[name] = entry; path.Base(name) == "workbook.xml" {
			a.mainPart = name
		}
	}
	if a.mainPart == "" {
		return nil, errNotATable()
	}
	return a, nil
}

// partName evens out the ways in which programs spell a part's name.
func partName(name string) string {
	return path.Clean("/" + strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

// open starts reading a part of at most limit bytes.
func (a *archive) open(ctx context.Context, name string, limit int64) (*part, error) {
	entry, ok := a.parts[name]
	if !ok {
		return nil, errDamaged(fmt.Errorf("it has no part %.100q", name))
	}
	size := entry.FileInfo().Size()
	if size > limit {
		return nil, errUnpacksTooLarge()
	}
	if a.xmlLeft -= size; a.xmlLeft < 0 {
		return nil, errExpandsTooMuch()
	}
	// The checksum comes last, by when a load would have applied corrupt rows.
	if err := verifyChecksum(ctx, entry); err != nil {
		return nil, blamePart(ctx, name, err)
	}
	content, err := entry.Open() // it reads from memory, and needs no closing
	if err != nil {
		return nil, blamePart(ctx, name, err)
	}
	return newPart(ctx, name, content, &a.tokensLeft), nil
}

func verifyChecksum(ctx context.Context, entry *zip.File) error {
	content, err := entry.Open()
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, contextReader{ctx, content})
	return errors.Join(err, content.Close())
}

// countRow charges a row to the limit on text. A few bytes of XML can name a
// long shared string or a far column, so the limit on XML does not cover this.
func (a *archive) countRow(row Row) error {
	// Any row costs the database work too. This allows one for every 8 bytes of
	// the file; the barest list that a spreadsheet saves takes over 9.
	const perRow = 8 * maxExpansion
	size := len(row.Cells)
	for _, cell := range row.Cells {
		size += len(cell)
	}
	if size > MaxRowBytes {
		return problem.TooLarge("row_too_long", "Line %s holds more than 1 MB of text.", strconv.Itoa(row.Line))
	}
	if a.textLeft -= int64(size + perRow); a.textLeft < 0 {
		return errExpandsTooMuch()
	}
	return nil
}

// blamePart reports a part as damaged, unless reading stopped because the caller left.
func blamePart(ctx context.Context, name string, cause error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return errDamaged(fmt.Errorf("%.100s: %.200w", path.Base(name), cause))
}

func errDamaged(cause error) error {
	return problem.Invalid("damaged_workbook", "The workbook is damaged (%s). Open it in a spreadsheet and save it again.", cause.Error())
}

func errUnpacksTooLarge() error {
	return problem.TooLarge("unpacks_too_large", "The workbook holds too much once unpacked (the limit is %s MB of cells and pictures, and %s MB of styles). Split it, or save it as CSV.",
		strconv.Itoa(MaxUnpackedBytes>>20), strconv.Itoa(maxIndexBytes>>20))
}

func errExpandsTooMuch() error {
	return problem.TooLarge("unpacks_too_large", "The workbook holds far more cells or text than a file of its size should. Delete the rows and columns that are not needed, or save it as CSV.")
}
