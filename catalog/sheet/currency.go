package sheet

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/bojanz/currency"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Sign is a currency's sign, code or name, in capitals: ¥, US$, EUR, 元.
type Sign string

// Currencies returns the codes that the sign may stand for: ¥ is CNY or JPY.
func (s Sign) Currencies() []catalog.Currency { return currenciesBySign()[s] }

// currenciesBySign holds each currency's code, and its sign in English and where it is spent.
var currenciesBySign = sync.OnceValue(func() map[Sign][]catalog.Currency {
	signs := map[Sign][]catalog.Currency{
		"元": {"CNY", "HKD", "MOP", "TWD"}, "RMB": {"CNY"}, "人民币": {"CNY"}, "YUAN": {"CNY"}, "円": {"JPY"}, "日元": {"JPY"},
		"美元": {"USD"}, "欧元": {"EUR"}, "英镑": {"GBP"}, "港币": {"HKD"}, "港元": {"HKD"}, "원": {"KRW"}, "S$": {"SGD"}, "FR": {"CHF"},
	}
	add := func(code, locale string) {
		symbol, _ := currency.GetSymbol(code, currency.NewLocale(locale))
		if sign := normalizeSign(symbol); !slices.Contains(signs[sign], catalog.Currency(code)) {
			signs[sign] = append(signs[sign], catalog.Currency(code))
		}
	}
	for _, code := range catalog.Currencies() { // retired ones too
		signs[Sign(code)] = []catalog.Currency{code}
	}
	for _, code := range currency.GetCurrencyCodes() {
		add(code, "en")
		add(code, "en-001")
	}
	for locale := range strings.FieldsSeq(homeLocales) {
		_, country, _ := strings.Cut(locale, "-")
		if code, ok := currency.ForCountryCode(country); ok {
			add(code, locale)
		}
	}
	signs["$"] = append(signs["$"], "HKD", "TWD")
	return signs
})

const homeLocales = `zh-CN en-AU en-CA en-NZ en-SG en-ZA en-NG en-KE es-MX es-AR es-CL es-CO es-PE es-UY
	sv-SE da-DK no-NO is-IS pl-PL cs-CZ hu-HU ro-RO tr-TR ru-RU uk-UA kk-KZ th-TH id-ID ms-MY ur-PK bn-BD`

func normalizeSign(text string) Sign {
	return Sign(strings.ToUpper(strings.Trim(text, " .")))
}

// combineSigns reads what stands before and after a number. Both may be there,
// as in "¥12元" and "$5 CAD", if they leave just one currency.
func combineSigns(before, after string) (sign Sign, ok bool) {
	if before == "" || after == "" {
		sign = normalizeSign(before + after)
		return sign, before+after == "" || len(sign.Currencies()) > 0
	}
	var shared []catalog.Currency
	for _, code := range normalizeSign(before).Currencies() {
		if slices.Contains(normalizeSign(after).Currencies(), code) {
			shared = append(shared, code)
		}
	}
	if len(shared) != 1 {
		return "", false
	}
	return Sign(shared[0]), true
}

// onlyCurrency returns the currency that the first sign with one meaning names.
func onlyCurrency(signs []Sign) (_ catalog.Currency, ok bool) {
	for _, sign := range signs {
		if codes := sign.Currencies(); len(codes) == 1 {
			return codes[0], true
		}
	}
	return "", false
}

// checkSigns refuses a row whose signs are not those of the product's currency.
func checkSigns(signs []Sign) func(catalog.Values) *problem.Error {
	if cmp.Or(signs...) == "" {
		return nil
	}
	return func(product catalog.Values) *problem.Error {
		for _, sign := range signs {
			if _, err := (Price{Sign: sign}).In(product.Currency); err != nil {
				return err.On(string(RolePrice))
			}
		}
		return nil
	}
}
