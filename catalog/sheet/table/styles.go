package table

import (
	"errors"
	"unicode/utf8"
)

// styles gives each of a workbook's cell styles its number format.
type styles struct {
	formatIDs []int
	custom    map[int]numberFormat
}

func (s *styles) read(p *part) error {
	// Excel allows about 250 formats, of 255 characters.
	const maxFormats, maxCodeLength = 2000, 255
	s.custom = map[int]numberFormat{}
	formats := 0
	for e := range p.elements() {
		id, _ := numberOr(e.attribute("numFmtId"), 0)
		switch {
		case e.is("cellXfs", "xf"):
			s.formatIDs = append(s.formatIDs, id)
		case e.is("numFmts", "numFmt"):
			code := e.attribute("formatCode")
			if formats++; formats > maxFormats || utf8.RuneCountInString(code) > maxCodeLength {
				return errDamaged(errors.New("too many number formats, or too long a one"))
			}
			s.custom[id] = parseNumberFormat(code)
		}
	}
	return nil
}

func (s *styles) formatOf(style int) numberFormat {
	if style < 0 || style >= len(s.formatIDs) {
		return numberFormat{}
	}
	if format, ok := s.custom[s.formatIDs[style]]; ok {
		return format
	}
	return builtInFormats[s.formatIDs[style]]
}

// builtInFormats holds those of ECMA-376 (18.8.30) that change a number's meaning.
var builtInFormats = func() map[int]numberFormat {
	formats := map[int]numberFormat{}
	for _, span := range []struct {
		first, last int
		code        string
	}{
		{9, 10, "0%"}, {14, 14, "mm-dd-yy"}, {15, 15, "d-mmm-yy"}, {16, 16, "d-mmm"}, {17, 17, "mmm-yy"},
		{18, 22, "h:mm"}, {45, 47, "h:mm"},
		{27, 36, "mm-dd-yy"}, {50, 58, "mm-dd-yy"}, // East Asian dates, which depend on a locale
	} {
		for id := span.first; id <= span.last; id++ {
			formats[id] = parseNumberFormat(span.code)
		}
	}
	return formats
}()
