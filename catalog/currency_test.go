package catalog_test

import (
	"testing"

	"github.com/bojanz/currency"

	"github.com/shelflife/shelflife/catalog"
)

func TestARetiredCurrencyKeepsItsDigits(t *testing.T) {
	stored := catalog.Values{SKU: "A", Price: 1999, Currency: "BGN"}
	edited, err := catalog.Patch{catalog.FieldCurrency: "BGN", catalog.FieldPrice: "20.50"}.Apply(stored)
	if stored.PriceText() != "19.99" || edited.Price != 2050 || err != nil {
		t.Errorf("1999 BGN is %s, and 20.50 is %d, %v", stored.PriceText(), edited.Price, err)
	}
}

// When this fails after an upgrade, add the new currency. Never change the digits of a known one.
func TestEveryCurrentCurrencyIsKnown(t *testing.T) {
	for _, code := range currency.GetCurrencyCodes() {
		want, _ := currency.GetDigits(code)
		if got, err := catalog.ParseCurrency(code); err != nil || got.Digits() != int(want) {
			t.Errorf("%s has %d digits, want %d: %v", code, got.Digits(), want, err)
		}
	}
}
