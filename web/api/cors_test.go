package api

import "testing"

func TestOriginsAreReadAsBrowsersSendThem(t *testing.T) {
	const refused = ""
	for text, want := range map[string]Origin{
		"*":                             "*",
		" https://Shop.example.com/":    "https://shop.example.com",
		"https://shop.example.com:443":  "https://shop.example.com",
		"http://localhost:3000":         "http://localhost:3000",
		"shop.example.com":              refused,
		"https://shop.example.com/cart": refused,
		"https://*.example.com":         refused,
		"https://%zz":                   refused,
		"":                              refused,
	} {
		var got Origin
		if err := got.UnmarshalText([]byte(text)); got != want || (err != nil) != (want == refused) {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}
