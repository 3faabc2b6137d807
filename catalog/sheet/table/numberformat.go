package table

import (
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A workbook stores a number and shows it through a format, and neither alone
// is what its author meant. The format may round 19.995 to "20"; the number may
// be 46361 where a price of 12.5 was taken for a date, or 17 where the SKU shown
// is 0017. So formats that change a number's meaning stay, a currency's format
// keeps its sign, and the rest are dropped.

var (
	// decoration is the part of a format that prints no digit: literals, colours, spacing.
	decoration = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general)`)
	dateOrPart = regexp.MustCompile(`(?i)[ymdhs%]`)
	zeroPadded = regexp.MustCompile(`^0[0-]+$`)
	// A sign is written [$€-407], [$USD], "¥", \$ or bare; [$-804] names only a locale.
	currencySign = regexp.MustCompile(`\[\$([^\]"-]+)|\[[^\]]*\]|[_*].|(\p{Sc}|元)`)
)

// noFormat is an id that no format has, for which excelize returns the number
// at a spreadsheet's own precision of 15 digits.
const noFormat = -1

func simplifyNumberFormats(book *excelize.File) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return
	}
	kept := map[int]bool{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			format.FormatCode, format.FormatCode16 = simplify(format.FormatCode), ""
			kept[format.NumFmtID] = format.FormatCode != ""
		}
	}
	for _, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		keep, custom := kept[*style.NumFmtID]
		switch {
		case custom && keep:
		case custom:
			*style.NumFmtID = noFormat
		default:
			*style.NumFmtID = simplifyBuiltIn(*style.NumFmtID)
		}
	}
}

// simplify returns the format to use in place of code, or "" for none.
func simplify(code string) string {
	positive, _, _ := strings.Cut(code, ";")
	if dateOrPart.MatchString(decoration.ReplaceAllString(positive, "")) || zeroPadded.MatchString(strings.ReplaceAll(positive, `\`, "")) {
		return code
	}
	for _, match := range currencySign.FindAllStringSubmatch(positive, -1) {
		if sign := match[1] + match[2]; sign != "" {
			return `"` + sign + `"0.00########`
		}
	}
	return ""
}

// simplifyBuiltIn does the same for the formats that ECMA-376 (18.8.30) numbers.
func simplifyBuiltIn(id int) int {
	const percent, percentWithDecimals, date = 9, 10, 14
	switch {
	case id == percent, id == percentWithDecimals:
		return percentWithDecimals
	case id >= 14 && id <= 22, id >= 45 && id <= 47:
		return id
	case id >= 27 && id <= 36, id >= 50 && id <= 58: // East Asian dates, which need a locale
		return date
	}
	return noFormat
}
