package catalog_test

import (
	"testing"

	"github.com/shelflife/shelflife/catalog"
)

func TestMergePatch(t *testing.T) {
	for _, tt := range [][3]string{
		{`{"a":"b","b":"c"}`, `{"a":null}`, `{"b":"c"}`},
		{`{"a":["b"]}`, `{"a":"c"}`, `{"a":"c"}`},
		{`{"a":{"b":"c","k":1}}`, `{"a":{"b":"d","c":null}}`, `{"a":{"b":"d","k":1}}`},
		{`{"a":[{"b":"c"}]}`, `{"a":[null]}`, `{"a":[null]}`},
		{`{"e":null}`, `{"a":1}`, `{"e":null,"a":1}`},
		{`{"a":1}`, `{"a":{"bb":{"ccc":null}}}`, `{"a":{"bb":{}}}`},
		{`{ "z" : 1.50, "\u00e9" : 1 }`, `{"é": 12345678901234567890, "a&b": ""}`, `{"z":1.50,"\u00e9":12345678901234567890,"a&b":""}`},
	} {
		object, _ := catalog.ReadAttributes(tt[0])
		if err := object.MergePatch(tt[1]); err != nil || object.String() != tt[2] {
			t.Errorf("%s patched with %s is %s, %v; want %s", tt[0], tt[1], object, err, tt[2])
		}
	}
	for _, patch := range []string{`null`, `[1]`, `"a"`, `{`, ``} {
		if object, _ := catalog.ReadAttributes("{}"); object.MergePatch(patch) == nil {
			t.Errorf("the patch %q was taken", patch)
		}
	}
}
