package table

import (
	"strings"
	"unicode/utf8"
)

// formulaStarts are the characters with which a spreadsheet that opens a CSV
// file takes a cell for a formula. In East Asian locales the full-width ones count.
const formulaStarts = "=+-@\t\r\n＝＋－＠"

// guard keeps text from running as a formula, by an apostrophe before it. Text
// that already looks guarded gets one more, so that unguard is its exact inverse.
func guard(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

func unguard(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok && looksLikeFormula(rest) {
		return rest
	}
	return text
}

func looksLikeFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, "'"))
	return strings.ContainsRune(formulaStarts, first)
}
