package detail

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"time"
)

// Format names the stored form below, and the cache's header before it. It ends
// every key, so changing either takes a new one.
const Format = "v1"

// codec stores a product as lines, which compact JSON never breaks:
//
//	opening
//	closing
//	ETag terms                the regular page
//	start end ETag terms      a line for each sale or planned change; Unix microseconds, 0 for no end
type codec struct{}

var errMalformed = errors.New("not a stored product")

func (codec) Encode(p *Product) ([]byte, error) {
	data := make([]byte, 0, p.regular.Len()+32)
	data = fmt.Appendf(data, "%s\n%s\n%s %s", p.regular.opening, p.regular.closing, p.regular.ETag, p.regular.terms)
	for _, s := range p.sales {
		var end int64
		if s.EndsAt != nil {
			end = s.EndsAt.UnixMicro()
		}
		data = fmt.Appendf(data, "\n%d %d %s %s", s.StartsAt.UnixMicro(), end, s.page.ETag, s.page.terms)
	}
	return data, nil
}

// Decode parses no JSON: the pages point into data.
func (codec) Decode(data []byte) (*Product, error) {
	newline := []byte("\n")
	opening, rest, _ := bytes.Cut(data, newline)
	closing, rest, _ := bytes.Cut(rest, newline)
	regular, rest, more := bytes.Cut(rest, newline)
	etag, terms, ok := bytes.Cut(regular, []byte(" "))
	if !ok {
		return nil, errMalformed
	}
	product := &Product{regular: Page{ETag: string(etag), opening: opening, terms: terms, closing: closing}}
	for more {
		var line []byte
		line, rest, more = bytes.Cut(rest, newline)
		s, err := decodeSale(line, product.regular)
		if err != nil {
			return nil, err
		}
		product.sales = append(product.sales, s)
	}
	return product, nil
}

func decodeSale(line []byte, regular Page) (sale, error) {
	fields := bytes.SplitN(line, []byte(" "), 4)
	if len(fields) < 4 {
		return sale{}, errMalformed
	}
	start, startErr := strconv.ParseInt(string(fields[0]), 10, 64)
	end, endErr := strconv.ParseInt(string(fields[1]), 10, 64)

	s := sale{page: regular}
	s.page.ETag, s.page.terms = string(fields[2]), fields[3]
	s.StartsAt = time.UnixMicro(start).UTC()
	if end != 0 {
		s.EndsAt = new(time.UnixMicro(end).UTC())
	}
	return s, errors.Join(startErr, endErr)
}
