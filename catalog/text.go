package catalog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shelflife/shelflife/internal/problem"
)

// The limits on a product's values. Lengths count characters.
const (
	MaxSKULength         = 64
	MaxNameLength        = 255
	MaxTagLength         = 64
	MaxDescriptionLength = 30_000
	MaxWeight            = 1_000_000
	MaxAttributesBytes   = 64 << 10
	MaxAttributesDepth   = 32
)

// Excerpt makes someone's input fit to quote in a message: valid and short.
func Excerpt(text string) string {
	const length = 64
	runes := []rune(strings.TrimSpace(text[:min(len(text), (length+1)*utf8.UTFMax)]))
	if len(runes) > length {
		return string(runes[:length-1]) + "…"
	}
	return string(runes)
}

// trim also drops the invisible marks that come along with text copied from the web.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
}

// ParseLine checks one line of text, and returns it without the spaces around it.
func ParseLine(text string, maxLength int) (string, *problem.Error) {
	return parseText(text, maxLength, "")
}

func optionalLine(maxLength int) func(string) (string, *problem.Error) {
	return func(text string) (string, *problem.Error) { return ParseLine(text, maxLength) }
}

func requiredLine(maxLength int) func(string) (string, *problem.Error) {
	return func(text string) (string, *problem.Error) {
		line, err := ParseLine(text, maxLength)
		if err == nil && line == "" {
			err = problem.Invalid("required", "This cannot be empty.")
		}
		return line, err
	}
}

// parseDescription evens out line ends, which browsers and spreadsheets change
// at will, so that saving the same text is no edit.
func parseDescription(text string) (string, *problem.Error) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	return parseText(text, MaxDescriptionLength, "\n\t")
}

func parseText(text string, maxLength int, allowedControls string) (string, *problem.Error) {
	text = trim(text)
	if !utf8.ValidString(text) {
		return "", errNotUTF8()
	}
	length := 0
	for _, r := range text {
		length++
		if unicode.IsControl(r) && !strings.ContainsRune(allowedControls, r) {
			return "", problem.Invalid("control_character", "Character %s is a line break or other control character (%s).", strconv.Itoa(length), fmt.Sprintf("%U", r))
		}
	}
	if length > maxLength {
		return "", problem.Invalid("too_long", "This has %s characters, and the limit is %s.", strconv.Itoa(length), strconv.Itoa(maxLength))
	}
	return text, nil
}

func errNotUTF8() *problem.Error {
	return problem.Invalid("not_utf8", "This is not valid UTF-8 text.")
}

// parseAttributes keeps the shop's own key order and number spelling.
func parseAttributes(text string) (string, *problem.Error) {
	text = strings.TrimSpace(text)
	if !utf8.ValidString(text) {
		return "", errNotUTF8()
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(text)); err != nil {
		return "", problem.Invalid("not_an_object", "This is not valid JSON: %s.", err.Error())
	}
	switch {
	case text[0] != '{':
		return "", problem.Invalid("not_an_object", `This must be a JSON object, such as {"colour": "blue"}.`)
	case compact.Len() > MaxAttributesBytes:
		return "", problem.Invalid("too_long", "This takes %s bytes, and the limit is %s.", strconv.Itoa(compact.Len()), strconv.Itoa(MaxAttributesBytes))
	case jsonDepth(compact.Bytes()) > MaxAttributesDepth:
		return "", problem.Invalid("too_deep", "This is nested more than %s levels deep.", strconv.Itoa(MaxAttributesDepth))
	}
	return compact.String(), nil
}

// jsonDepth returns how deeply valid JSON is nested.
func jsonDepth(valid []byte) (deepest int) {
	depth, inString := 0, false
	for i := 0; i < len(valid); i++ {
		switch c := valid[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
			deepest = max(deepest, depth)
		case c == '}' || c == ']':
			depth--
		}
	}
	return deepest
}
