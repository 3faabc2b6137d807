package sheet_test

import (
	"math/big"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/sheet"
)

const (
	ambiguous   = "ambiguous_price"
	notAPrice   = "not_a_price"
	wrongFormat = "wrong_number_format"
	negative    = "negative_price"
)

// writtenPrices gives the decimal, or the problem's code, under each number format.
var writtenPrices = []struct{ text, unconfirmed, point, comma string }{
	{"4.85", "4.85", "4.85", wrongFormat},
	{"78.60", "78.6", "78.6", wrongFormat},
	{"34", "34", "34", "34"},
	{"0", "0", "0", "0"},
	{".5", "0.5", "0.5", wrongFormat},
	{"2,4", "2.4", wrongFormat, "2.4"},
	{"12,50", "12.5", wrongFormat, "12.5"},
	{"1,2000", ambiguous, wrongFormat, "1.2"},
	{"1.234", ambiguous, "1.234", "1234"},
	{"1,234", ambiguous, "1234", "1.234"},
	{"0.125", "0.125", "0.125", wrongFormat},
	{"0,125", ambiguous, wrongFormat, "0.125"},
	{"19.9900", "19.99", "19.99", wrongFormat},
	{"1,299.00", "1299", "1299", wrongFormat},
	{"1.299,00", "1299", wrongFormat, "1299"},
	{"1,234,567", "1234567", "1234567", wrongFormat},
	{"1.234.567", "1234567", wrongFormat, "1234567"},
	{"12,34,567.50", "1234567.5", "1234567.5", wrongFormat},
	{"1\u00a0234,5", "1234.5", wrongFormat, "1234.5"},
	{"CHF 1’234.50", "1234.5", "1234.5", wrongFormat},
	{"12,- €", "12", "12", "12"},
	{"¥1,299.00", "1299", "1299", wrongFormat},
	{"１２．５０", "12.5", "12.5", wrongFormat},
	{"12。5元", "12.5", "12.5", wrongFormat},
	{" \u3000￥ 12.50 ", "12.5", "12.5", wrongFormat},
	{"Fr. 50", "50", "50", "50"},
	{"1.21999E+03", "1219.99", "1219.99", "1219.99"},
	{"4.5e-1", "0.45", "0.45", "0.45"},
	{"-1", negative, negative, negative},
	{"¥-1", negative, negative, negative},
	{"(5.00)", negative, negative, negative},
	{"12 50", notAPrice, wrongFormat, wrongFormat},
	{"1,23.45", notAPrice, wrongFormat, wrongFormat},
	{"1.2.3", notAPrice, wrongFormat, wrongFormat},
}

var neverPrices = []string{
	"", "abc", "NaN", "Infinity", "n/a", "#REF!", "about 12", "12-15", "5-", "+5", "10%", "1.2万", "12k", "2 for 5",
	"12/5", "2026-12-05", "$5 EUR", "Fr.50", "9²", "1½", "0x10", "1_000", "1e999", strings.Repeat("9", 200),
}

func TestParsePrice(t *testing.T) {
	t.Parallel()
	read := func(text string, format sheet.NumberFormat) string {
		price, err := sheet.ParsePrice(text, format)
		if err != nil {
			return err.Code
		}
		return price.Decimal
	}
	for _, c := range writtenPrices {
		for format, want := range map[sheet.NumberFormat]string{sheet.Unconfirmed: c.unconfirmed, sheet.DecimalPoint: c.point, sheet.DecimalComma: c.comma} {
			if got := read(c.text, format); got != want {
				t.Errorf("%q in format %q = %s, want %s", c.text, format, got, want)
			}
		}
	}
	for _, text := range neverPrices {
		if got := read(text, sheet.DecimalPoint); got != notAPrice {
			t.Errorf("%q = %s, want it refused", text, got)
		}
	}
}

func TestASignMustFitTheCurrency(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text          string
		fits, refused catalog.Currency
	}{
		{"¥5", "CNY", "USD"}, {"¥5", "JPY", "EUR"}, {"5元", "CNY", "JPY"}, {"¥5元", "CNY", "JPY"}, {"RMB 5", "CNY", "JPY"},
		{"$5", "USD", "CNY"}, {"$5", "CAD", "EUR"}, {"US$5", "USD", "CAD"}, {"$5 CAD", "CAD", "USD"}, {"HK$5", "HKD", "USD"},
		{"5 €", "EUR", "GBP"}, {"£5", "GBP", "EUR"}, {"5 eur", "EUR", "USD"}, {"5 kr.", "DKK", "EUR"}, {"5 zł", "PLN", "EUR"},
	} {
		price, err := sheet.ParsePrice(c.text, sheet.Unconfirmed)
		if err != nil {
			t.Errorf("%s: %v", c.text, err)
			continue
		}
		if decimal, err := price.In(c.fits); err != nil || decimal != "5" {
			t.Errorf("%s in %s = %q, %v", c.text, c.fits, decimal, err)
		}
		if _, err := price.In(c.refused); err == nil {
			t.Errorf("%s was taken for %s", c.text, c.refused)
		}
	}
}

func TestAPriceIsReadRightOrRefused(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		currency := rapid.SampledFrom([]catalog.Currency{"JPY", "EUR", "KWD"}).Draw(t, "currency")
		amount := catalog.Amount(rapid.Int64Range(0, 1e10).Draw(t, "amount"))
		format := rapid.SampledFrom([]sheet.NumberFormat{sheet.DecimalPoint, sheet.DecimalComma}).Draw(t, "format")
		point, group := ".", ","
		if format == sheet.DecimalComma {
			point, group = ",", "."
		}
		group = rapid.SampledFrom([]string{group, "", " ", "'"}).Draw(t, "group")
		text, fraction, _ := strings.Cut(currency.Format(amount), ".")
		for at := len(text) - 3; at > 0; at -= 3 {
			text = text[:at] + group + text[at:]
		}
		if fraction != "" {
			text += point + fraction
		}
		for _, confirmed := range []sheet.NumberFormat{format, sheet.Unconfirmed} {
			price, err := sheet.ParsePrice(text, confirmed)
			if err != nil && confirmed == sheet.Unconfirmed && err.Code == ambiguous {
				continue
			}
			if got, _ := currency.Parse(price.Decimal); err != nil || got != amount {
				t.Fatalf("%q in format %q = %d, %v; want %d", text, confirmed, got, err, amount)
			}
		}
	})
}

func FuzzParsePrice(f *testing.F) {
	for _, c := range writtenPrices {
		f.Add(c.text)
	}
	canonical := regexp.MustCompile(`^(0|[1-9]\d*)(\.\d*[1-9])?$`)
	f.Fuzz(func(t *testing.T, text string) {
		unconfirmed, unconfirmedErr := sheet.ParsePrice(text, sheet.Unconfirmed)
		for _, format := range []sheet.NumberFormat{sheet.DecimalPoint, sheet.DecimalComma} {
			price, err := sheet.ParsePrice(text, format)
			if err != nil {
				continue
			}
			if !canonical.MatchString(price.Decimal) {
				t.Fatalf("%q = %q, which is no plain decimal", text, price.Decimal)
			}
			if unconfirmedErr == nil && unconfirmed != price {
				t.Fatalf("%q was accepted as %v, but is %v in format %q", text, unconfirmed, price, format)
			}
			// Whatever math/big reads as a decimal too must have the same value.
			if want, ok := new(big.Rat).SetString(text); ok && format == sheet.DecimalPoint {
				if got, _ := new(big.Rat).SetString(price.Decimal); got.Cmp(want) != 0 {
					t.Fatalf("%q = %s", text, price.Decimal)
				}
			}
		}
	})
}
