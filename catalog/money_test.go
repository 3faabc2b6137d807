package catalog_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/shelflife/shelflife/catalog"
)

func TestParseIsExactInTheMinorUnit(t *testing.T) {
	for _, tt := range []struct {
		currency catalog.Currency
		text     string
		want     catalog.Amount
		code     string
	}{
		{"CNY", "4.85", 485, ""},
		{"CNY", "78.60", 7860, ""},
		{"CNY", " 12.5 ", 1250, ""},
		{"CNY", ".5", 50, ""},
		{"CNY", "0", 0, ""},
		{"CNY", "0019.990", 1999, ""},
		{"CNY", "9999999999999.99", catalog.MaxAmount, ""},
		{"JPY", "1200.00", 1200, ""},
		{"KWD", "1.234", 1234, ""},
		{"CNY", "1.999", 0, "too_many_decimals"},
		{"JPY", "1.5", 0, "too_many_decimals"},
		{"CNY", "-1", 0, "negative"},
		{"CNY", "", 0, "required"},
		{"CNY", "10000000000000", 0, "out_of_range"},
		{"CNY", "18446744073709551617", 0, "out_of_range"},
		{"CNY", "abc", 0, "not_a_number"},
		{"CNY", ".", 0, "not_a_number"},
		{"CNY", "2,4", 0, "not_a_number"},
		{"CNY", "1.2.3", 0, "not_a_number"},
		{"CNY", "1e3", 0, "not_a_number"},
		{"CNY", "1 000", 0, "not_a_number"},
	} {
		got, err := tt.currency.Parse(tt.text)
		code := ""
		if err != nil {
			code = err.Code
		}
		if got != tt.want || code != tt.code {
			t.Errorf("%s %q = %d, %q; want %d, %q", tt.currency, tt.text, got, code, tt.want, tt.code)
		}
	}
}

func TestParseReadsWhatFormatWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		currency := rapid.SampledFrom([]catalog.Currency{"CNY", "JPY", "KWD"}).Draw(t, "currency")
		amount := catalog.Amount(rapid.Int64Range(0, int64(catalog.MaxAmount)).Draw(t, "amount"))
		if got, err := currency.Parse(currency.Format(amount)); err != nil || got != amount {
			t.Fatalf("%q reads as %d, %v", currency.Format(amount), got, err)
		}
	})
}

func TestFormatShowsEveryDecimalPlace(t *testing.T) {
	for currency, want := range map[catalog.Currency]string{"CNY": "0.05", "JPY": "5", "KWD": "0.005"} {
		if got := currency.Format(5); got != want {
			t.Errorf("%s: %s, want %s", currency, got, want)
		}
	}
}
