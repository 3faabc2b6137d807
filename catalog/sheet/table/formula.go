package table

import (
	"strings"
	"unicode/utf8"
)

// formulaStarts are the characters with which a spreadsheet that opens a CSV
// file takes a cell for a formula. In East Asian locales the full-width ones count.
const formulaStarts = "=+-@\t\r\n＝＋－＠"

// escapeFormula puts an apostrophe before text that would run as a formula. Text
// that already looks escaped gets one more, so that unescapeFormula is exact.
func escapeFormula(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

func unescapeFormula(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok && looksLikeFormula(rest) {
		return rest
	}
	return text
}

func looksLikeFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, "'"))
	return strings.ContainsRune(formulaStarts, first)
}
