package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/shelflife/shelflife/internal/problem"
)

// Currency is an ISO 4217 code, such as CNY.
type Currency string

// currencyCodes lists the codes by their number of decimal places. Stored
// amounts depend on it, so never remove or move one. That is why it is kept
// here: libraries forget a currency when it is retired.
var currencyCodes = [...]struct{ current, retired string }{
	0: {"BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF", "BYR"},
	2: {`AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BMD BND BOB BOV BRL BSD BTN BWP BYN BZD
		CAD CDF CHE CHF CHW CNY COP COU CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP
		GEL GHS GIP GMD GTQ GYD HKD HNL HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK
		LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO
		NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS
		SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD USN UYU UZS VED VES WST
		XAD XCD XCG YER ZAR ZMW ZWG`, "ANG BGN CUC EEK HRK LTL LVL MRO SLL VEF ZMK ZWL"},
	3: {current: "BHD IQD JOD KWD LYD OMR TND"},
	4: {current: "CLF UYW"},
}

var currencyDigits = func() map[Currency]int {
	digits := map[Currency]int{}
	for places, codes := range currencyCodes {
		for code := range strings.FieldsSeq(codes.current + " " + codes.retired) {
			digits[Currency(code)] = places
		}
	}
	return digits
}()

// Currencies returns every known currency in order, retired ones too.
func Currencies() []Currency { return slices.Sorted(maps.Keys(currencyDigits)) }

// ParseCurrency reads a currency code, in either letter case.
func ParseCurrency(text string) (Currency, *problem.Error) {
	code := Currency(strings.ToUpper(strings.TrimSpace(text)))
	if _, known := currencyDigits[code]; !known {
		return "", problem.Invalid("unknown_currency", "“%s” is not a currency code such as CNY or USD.", Excerpt(text))
	}
	return code, nil
}

// Digits returns how many decimal places the currency has.
func (c Currency) Digits() int { return currencyDigits[c] }
