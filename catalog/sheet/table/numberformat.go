package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/xuri/excelize/v2"
)

// numberFormat is what a cell's format adds to the meaning of its number.
//
// Neither the stored number nor the shown one is always what the author meant.
// A format may round 19.995 to "20"; the number may be 46361 where a price of
// 12.5 was taken for a date, or 17 where the SKU shown is 0017. So a number keeps
// all its digits, and whatever the format writes beside them, such as USD or 万元.
type numberFormat struct {
	before, after string
	// digits is the pattern of the number itself, such as #,##0.00 or 000-0000.
	digits string
	// date holds the tokens of a date's format.
	date []string

	isTime, isPercent, isMoney, isZeroPadded bool
}

var (
	formatToken = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general|G/通用格式|e[+-]|y+|m+|d+|h+|s+)|.`)
	digitToken  = regexp.MustCompile(`^([0#?@]|(?i:general|G/通用格式|e[+-]))$`)
	timeToken   = regexp.MustCompile(`^(?i:[hs]+|\[[hms]+\])$`)
	dateToken   = regexp.MustCompile(`^(?i:[ymd]+)$`)
	zeroPadded  = regexp.MustCompile(`^0[0-]+$`)
	// A currency is written [$€-407] or [$USD]; [$-804] names only a locale.
	currencyToken = regexp.MustCompile(`^\[\$([^\]-]+)`)
)

// parseNumberFormat reads the section for positive numbers. If conditions choose
// among the sections, it takes the first that writes anything beside the number.
func parseNumberFormat(code string) numberFormat {
	tokens := formatToken.FindAllString(code, -1)
	conditional := strings.Contains(code, "[<") || strings.Contains(code, "[>") || strings.Contains(code, "[=")
	for {
		end := slices.Index(tokens, ";")
		if end < 0 {
			return parseSection(tokens)
		}
		if format := parseSection(tokens[:end]); !conditional || format.before+format.after != "" {
			return format
		}
		tokens = tokens[end+1:]
	}
}

func parseSection(tokens []string) numberFormat {
	var f numberFormat
	var currency string
	for _, token := range tokens {
		switch {
		case timeToken.MatchString(token):
			f.isTime = true
		case dateToken.MatchString(token):
			f.date = tokens
		case token == "%":
			f.isPercent = true
		case currencyToken.MatchString(token):
			currency = currencyToken.FindStringSubmatch(token)[1]
		case digitToken.MatchString(token):
			f.digits, f.after = f.digits+f.after+token, ""
		case token == "." || token == ",":
			f.digits += token
		case f.digits == "":
			f.before += literal(token)
		default:
			f.after += literal(token)
		}
	}
	f.before, f.after = strings.TrimFunc(currency+f.before, isPadding), strings.TrimFunc(f.after, isPadding)
	f.isMoney = currency != "" || strings.ContainsFunc(f.before+f.after, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
	f.isZeroPadded = zeroPadded.MatchString(f.digits)
	return f
}

// literal returns what a token prints: nothing for colours, locales and spacing.
func literal(token string) string {
	switch token[0] {
	case '"':
		return strings.Trim(token, `"`)
	case '\\':
		return token[1:]
	case '[', '_', '*':
		return ""
	}
	return token
}

func (f numberFormat) show(number float64, date1904 bool) string {
	switch {
	case f.isTime || f.date != nil:
		return f.showDate(number, date1904)
	case f.isPercent:
		return strconv.FormatFloat(number*100, 'f', 2, 64) + "%"
	case number < 0:
		return "-" + f.show(-number, date1904)
	}
	text := significantDigits(number)
	whole, fraction, _ := strings.Cut(text, ".")
	switch {
	case strings.Contains(text, "E"):
	case f.isMoney && len(fraction) < 2:
		text = whole + "." + (fraction + "00")[:2]
	case f.isZeroPadded && fraction == "":
		text = fillPattern(f.digits, whole)
	}
	return f.before + text + f.after
}

// significantDigits writes a number at a spreadsheet's precision of 15 digits.
// A longer whole number keeps its exponent, which shows that digits are lost.
func significantDigits(number float64) string {
	const precision = 15
	text := strconv.FormatFloat(math.Abs(number), 'G', precision, 64)
	if number < 1 && strings.Contains(text, "E") {
		number, _ = strconv.ParseFloat(text, 64) // it was written just above
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return text
}

// fillPattern puts digits in place of a pattern's zeros, from the right.
func fillPattern(pattern, digits string) string {
	filled := []byte(pattern)
	for i := len(filled) - 1; i >= 0 && digits != ""; i-- {
		if filled[i] == '0' {
			filled[i], digits = digits[len(digits)-1], digits[:len(digits)-1]
		}
	}
	return digits + string(filled)
}

var dateLayouts = map[string]string{
	"y": "06", "yy": "06", "yyy": "2006", "yyyy": "2006",
	"m": "1", "mm": "01", "mmm": "Jan", "mmmm": "January",
	"d": "2", "dd": "02", "ddd": "Mon", "dddd": "Monday",
}

// showDate writes a date as its cell shows it, unless that could pass for a number.
func (f numberFormat) showDate(serial float64, date1904 bool) string {
	const longestFormat, lastDay = 16, 2_958_465 // in tokens; 31 December 9999
	date, err := excelize.ExcelDateToTime(serial, date1904)
	switch {
	case err != nil || serial > lastDay:
		return "########" // as a spreadsheet shows it
	case f.isTime || len(f.date) > longestFormat:
		return date.Format(time.DateTime)
	}
	var shown []byte
	for _, token := range f.date {
		if layout, ok := dateLayouts[strings.ToLower(token)]; ok {
			shown = date.AppendFormat(shown, layout)
		} else {
			shown = append(shown, literal(token)...)
		}
	}
	if strings.Trim(string(shown), "0123456789., ") == "" {
		return date.Format(time.DateOnly)
	}
	return string(shown)
}
