// Package detail is a product as customers get it: loaded for the cache, and
// encoded once, so that a hit only copies bytes.
package detail

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/shelflife/shelflife/catalog"
)

// ErrUnservable marks a stored product that cannot be written as JSON, as when
// plain SQL has damaged its attributes.
var ErrUnservable = errors.New("the stored product cannot be served")

// Product is what customers get now, during each sale ahead and after each planned
// change. It holds future prices, so only the Page that At picks may leave the server.
type Product struct {
	regular Page
	// sales has the planned changes too. Of those that cover a time, the first counts.
	sales []sale
}

type sale struct {
	catalog.Period
	page Page
}

// Page is one answer. The pages of a product differ only in their terms, and
// share the bytes before and after, so a sale adds little to an entry.
type Page struct {
	// ETag is a hash of the body, in quotes.
	ETag                    string
	opening, terms, closing []byte
}

// Document is the body of a Page, in its three parts.
type Document struct {
	Opening
	Terms
	Closing
}

// Opening is the part of a Document that names the product.
type Opening struct {
	ID          int64  `json:"id"`
	SKU         string `json:"sku"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Terms are the part of a Document that a sale can change.
type Terms struct {
	Price    string           `json:"price"`
	Currency catalog.Currency `json:"currency"`
	// Sale is nil unless one is running.
	*Sale
	CampaignTag string `json:"campaign_tag"`
	Weight      int    `json:"weight"`
	FlashSale   bool   `json:"flash_sale"`
}

// Sale is what a running sale adds to the Terms.
type Sale struct {
	RegularPrice string `json:"regular_price"`
	// PriorPrice is empty unless the shop has a window for it. See catalog.Prior.
	PriorPrice string `json:"prior_price,omitempty"`
	// EndsAt is nil for a sale with no set end.
	EndsAt *time.Time `json:"sale_ends_at"`
}

// Closing is the rest of a Document.
type Closing struct {
	Attributes json.RawMessage `json:"attributes"`
	Version    int64           `json:"version"`
	UpdatedAt  time.Time       `json:"updated_at"`
}

// Render encodes a product with its sales and planned changes.
func Render(listing catalog.Listing) (*Product, error) {
	opening, err1 := members(Opening{listing.ID, listing.SKU, listing.Name, listing.Description})
	closing, err2 := members(Closing{json.RawMessage(listing.Attributes), listing.Version, listing.UpdatedAt.UTC()})
	shared := Page{opening: slices.Concat([]byte("{"), opening, []byte(",")), closing: slices.Concat([]byte(","), closing, []byte("}"))}

	regular, err3 := shared.with(listing.Values, nil)
	product, err := &Product{regular: regular}, errors.Join(err1, err2, err3)
	add := func(period catalog.Period, values catalog.Values, terms *Sale) {
		page, pageErr := shared.with(values, terms)
		product.sales, err = append(product.sales, sale{period, page}), errors.Join(err, pageErr)
	}
	for _, offer := range listing.Offers {
		// A planned change during the sale gives it another page.
		for _, from := range slices.Backward(listing.Switches()) {
			if offer.Covers(from) {
				regular := listing.RegularAt(from)
				add(catalog.Period{StartsAt: from, EndsAt: offer.EndsAt}, offer.Over(regular), saleOf(offer, regular))
			}
		}
	}
	for _, plan := range slices.Backward(listing.Plans) {
		add(plan.Period, listing.RegularAt(plan.StartsAt), nil)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnservable, err)
	}
	return product, nil
}

// saleOf returns what customers are told of an offer, over the given regular values.
func saleOf(offer catalog.Offer, regular catalog.Values) *Sale {
	terms := &Sale{RegularPrice: regular.PriceText(), EndsAt: offer.EndsAt}
	if offer.PriorPrice != nil {
		terms.PriorPrice = regular.Currency.Format(*offer.PriorPrice)
	}
	return terms
}

// with returns the page for the given terms.
func (p Page) with(v catalog.Values, sale *Sale) (page Page, err error) {
	p.terms, err = members(Terms{v.PriceText(), v.Currency, sale, v.CampaignTag, v.Weight, v.FlashSale})
	hash := sha256.New()
	_, _ = p.WriteTo(hash) // a hash takes everything
	p.ETag = `"` + base64.RawURLEncoding.EncodeToString(hash.Sum(nil)[:15]) + `"`
	return p, err
}

// members encodes a struct without its braces.
func members[Part Opening | Terms | Closing](part Part) ([]byte, error) {
	object, err := json.Marshal(part)
	return bytes.TrimSuffix(bytes.TrimPrefix(object, []byte("{")), []byte("}")), err
}

// At returns the page in force at t.
func (p *Product) At(t time.Time) *Page {
	for i := range p.sales {
		if p.sales[i].Covers(t) {
			return &p.sales[i].page
		}
	}
	return &p.regular
}

// Len is the length of the body.
func (p *Page) Len() int { return len(p.opening) + len(p.terms) + len(p.closing) }

// WriteTo writes the body.
func (p *Page) WriteTo(w io.Writer) (written int64, err error) {
	for _, part := range [...][]byte{p.opening, p.terms, p.closing} {
		n, err := w.Write(part)
		if written += int64(n); err != nil {
			return written, err
		}
	}
	return written, nil
}

// Document decodes the body.
func (p *Page) Document() (document Document, err error) {
	err = json.Unmarshal(slices.Concat(p.opening, p.terms, p.closing), &document)
	return document, err
}

// Agrees reports whether two pages are the same but for the prior price, which
// follows a setting and not the product's version.
func (p *Page) Agrees(other *Page) bool {
	if p.ETag == other.ETag {
		return true
	}
	withoutPrior := func(page *Page) []byte {
		return slices.Concat(page.opening, priorPrice.ReplaceAll(page.terms, nil), page.closing)
	}
	return bytes.Equal(withoutPrior(p), withoutPrior(other))
}

// priorPrice cannot match within a text, where quotes are escaped.
var priorPrice = regexp.MustCompile(`,"prior_price":"[0-9.]+"`)
