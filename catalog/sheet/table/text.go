package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shelflife/shelflife/internal/problem"
)

// sampleBytes is how much text is looked at to tell its format and separator.
const sampleBytes = 64 << 10

var (
	// Comments or a code fence may come first. They are then reported by line.
	jsonObject = regexp.MustCompile(`^(\s*(#|//|\x60{3}).*\n)*\s*\{\s*["}]`)
	jsonArray  = regexp.MustCompile(`^\s*\[\s*\{`)
	// Many shops' systems export a web page under the name .xls.
	markup = regexp.MustCompile(`(?i)^\s*<(\?xml|!doctype|html|table|meta)`)
)

func (r *Reader) openText(file io.Reader, options Options) error {
	name := cmp.Or(strings.TrimSpace(options.Encoding), "utf-8")
	chosen, err := htmlindex.Get(name)
	if err != nil || chosen == encoding.Replacement {
		return problem.Invalid("unknown_encoding", "%s is not a known encoding. Try utf-8, gb18030, big5, utf-16le or windows-1252.", name).On("encoding")
	}
	check := encodingCheck{encoding: strings.ToUpper(name), decoded: chosen != unicode.UTF8}
	if !check.decoded {
		chosen = encoding.Nop
	}
	decoded := transform.NewReader(file, unicode.BOMOverride(chosen.NewDecoder()))
	text := bufio.NewReaderSize(transform.NewReader(decoded, lineFeeds{}), sampleBytes)

	sample, err := text.Peek(sampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch {
	case markup.Match(sample):
		return errNotATable()
	case jsonArray.Match(sample):
		return problem.Invalid("json_array", "This is one JSON array. Write one object a line instead, as jq -c '.[]' does.")
	case jsonObject.Match(sample):
		r.Format, r.keys = JSONLines, newJSONLines(text, check)
		r.source = r.keys.next
	default:
		r.Format, r.Separator = CSV, findSeparator(sample, options)
		r.source = newDelimited(text, r.Separator, check).next
	}
	r.Head, err = r.source.head()
	return err
}

// encodingCheck refuses text that the chosen encoding does not fit.
type encodingCheck struct {
	encoding string
	// decoded is false for UTF-8, which is read as it is: there U+FFFD is the
	// author's own character, not a decoder's mark of failure.
	decoded bool
}

func (c encodingCheck) check(raw []byte, line int) error {
	// UTF-16 read as single bytes has a NUL beside every Latin letter.
	const nulsOfUTF16 = 3
	wide := line == 1 && bytes.Count(raw, []byte{0}) >= nulsOfUTF16
	if utf8.Valid(raw) && !wide && (!c.decoded || !bytes.ContainsRune(raw, utf8.RuneError)) {
		return nil
	}
	return problem.Invalid("wrong_encoding", "Line %s is not %s text. Choose the encoding that the file was saved in; Excel in Chinese saves GB18030.",
		strconv.Itoa(line), c.encoding).On("encoding")
}

// lineFeeds rewrites CR LF, and CR alone, as LF.
type lineFeeds struct{ transform.NopResetter }

func (lineFeeds) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for ; read < len(src); read, written = read+1, written+1 {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		dst[written] = src[read]
		if src[read] != '\r' {
			continue
		}
		if read+1 == len(src) && !atEOF {
			return written, read, transform.ErrShortSrc
		}
		dst[written] = '\n'
		if read+1 < len(src) && src[read+1] == '\n' {
			read++
		}
	}
	return written, read, nil
}
