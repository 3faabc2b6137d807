package table

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
)

const maxNesting = 64

// part streams one XML file of a workbook, in bounded memory. Like a
// bufio.Scanner it stops at the first error, which failure then returns.
type part struct {
	ctx     context.Context
	name    string
	decoder *xml.Decoder
	// content is refilled for each token, which bounds the size of one.
	content *io.LimitedReader
	// open names the elements that have started and not ended.
	open []string
	// tokensLeft is shared by a workbook's parts.
	tokensLeft *int64
	err        error
}

func newPart(ctx context.Context, name string, content io.Reader, tokensLeft *int64) *part {
	p := &part{ctx: ctx, name: name, tokensLeft: tokensLeft, content: &io.LimitedReader{R: contextReader{ctx, content}}}
	p.decoder = xml.NewDecoder(p.content)
	return p
}

// token returns nil once the part has ended or failed. It matches tags itself,
// since Decoder.Token would keep any number of namespaces.
func (p *part) token() xml.Token {
	if p.err != nil {
		return nil
	}
	p.content.N = MaxRowBytes
	token, err := p.decoder.RawToken()
	*p.tokensLeft--
	switch token := token.(type) {
	case xml.StartElement:
		*p.tokensLeft -= int64(len(token.Attr))
		if p.open = append(p.open, token.Name.Local); len(p.open) > maxNesting {
			err = fmt.Errorf("nested more than %d deep", maxNesting)
		}
	case xml.EndElement:
		if p.ancestor(0) != token.Name.Local {
			err = fmt.Errorf("unexpected </%s>", token.Name.Local)
			break
		}
		p.open = p.open[:len(p.open)-1]
	}
	switch {
	case *p.tokensLeft < 0:
		p.err = errExpandsTooMuch()
	case p.content.N == 0:
		p.err = errors.New("a tag or text is longer than 1 MB")
	case errors.Is(err, io.EOF) && len(p.open) > 0:
		p.err = io.ErrUnexpectedEOF
	case err != nil:
		p.err = err
	default:
		return token
	}
	return nil
}

func (p *part) failure() error {
	switch {
	case p.err == nil || errors.Is(p.err, io.EOF):
		return nil
	case *p.tokensLeft < 0:
		return p.err
	default:
		return blamePart(p.ctx, p.name, p.err)
	}
}

// ancestor names the open element that is some levels above the innermost.
func (p *part) ancestor(levels int) string {
	if levels >= len(p.open) {
		return ""
	}
	return p.open[len(p.open)-1-levels]
}

// inside yields the tokens up to the end of the innermost open element.
func (p *part) inside() iter.Seq[xml.Token] {
	return func(yield func(xml.Token) bool) {
		for depth := len(p.open); ; {
			if token := p.token(); token == nil || len(p.open) < depth || !yield(token) {
				return
			}
		}
	}
}

// elements yields the start of each element within the innermost open one, at any depth.
func (p *part) elements() iter.Seq[element] {
	return func(yield func(element) bool) {
		for token := range p.inside() {
			if e, ok := p.element(token); ok && !yield(e) {
				return
			}
		}
	}
}

// element is ok if the token that has just been read starts one.
func (p *part) element(token xml.Token) (e element, ok bool) {
	start, ok := token.(xml.StartElement)
	return element{p.ancestor(1), start.Name.Local, start.Attr}, ok
}

// appendText appends the text of the element that has just started.
func (p *part) appendText(text []byte) []byte {
	for token := range p.inside() {
		if data, ok := token.(xml.CharData); ok {
			text = append(text, data...)
		}
	}
	return text
}

// richText reads a string that may come in runs, without its phonetic guide.
func (p *part) richText() string {
	var text []byte
	for e := range p.elements() {
		if e.name == "t" && e.parent != "rPh" {
			text = p.appendText(text)
		}
	}
	return unescape(string(text))
}

type element struct {
	parent, name string
	attributes   []xml.Attr
}

func (e element) is(parent, name string) bool { return e.parent == parent && e.name == name }

func (e element) attribute(name string) string {
	for _, attribute := range e.attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (e element) isSet(name string) bool {
	value := e.attribute(name)
	return value == "1" || value == "true"
}

// unescape decodes _x000D_, a workbook's way to write a character that XML cannot hold.
func unescape(text string) string {
	var plain strings.Builder
	for {
		before, rest, found := strings.Cut(text, "_x")
		if !found {
			return plain.String() + text
		}
		plain.WriteString(before)
		if len(rest) > 4 && rest[4] == '_' {
			if code, err := strconv.ParseUint(rest[:4], 16, 16); err == nil {
				plain.WriteRune(rune(code))
				text = rest[5:]
				continue
			}
		}
		plain.WriteString("_x")
		text = rest
	}
}
