package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

func faults(err error) []string {
	var all []string
	for _, p := range problem.All(err) {
		all = append(all, p.Field+" "+p.Code)
	}
	return all
}

func TestPatchNamesFieldAndCause(t *testing.T) {
	nested := strings.Repeat(`{"a":`, 33) + "1" + strings.Repeat("}", 33)
	for _, tt := range []struct {
		patch catalog.Patch
		want  []string
	}{
		{catalog.Patch{catalog.FieldPrice: ""}, []string{"price required"}},
		{catalog.Patch{catalog.FieldName: " ", catalog.FieldPrice: "1.999"}, []string{"name required", "price too_many_decimals"}},
		{catalog.Patch{catalog.FieldSKU: strings.Repeat("货", 65)}, []string{"sku too_long"}},
		{catalog.Patch{catalog.FieldName: "a\nb"}, []string{"name control_character"}},
		{catalog.Patch{catalog.FieldDescription: "\xbb\xf5"}, []string{"description not_utf8"}},
		{catalog.Patch{catalog.FieldWeight: "-1"}, []string{"weight out_of_range"}},
		{catalog.Patch{catalog.FieldFlashSale: "maybe"}, []string{"flash_sale not_a_switch"}},
		{catalog.Patch{catalog.FieldStatus: "gone"}, []string{"status unknown_status"}},
		{catalog.Patch{catalog.FieldAttributes: "[1]"}, []string{"attributes not_an_object"}},
		{catalog.Patch{catalog.FieldAttributes: "{"}, []string{"attributes not_an_object"}},
		{catalog.Patch{catalog.FieldAttributes: nested}, []string{"attributes too_deep"}},
		{catalog.Patch{catalog.FieldAttributes: `{"a":"` + strings.Repeat("x", 64<<10) + `"}`}, []string{"attributes too_long"}},
		{catalog.Patch{catalog.FieldCurrency: "RMB", catalog.FieldPrice: "1"}, []string{"currency unknown_currency"}},
		{catalog.Patch{catalog.FieldCurrency: "JPY"}, []string{"price required", "floor_price required"}},
	} {
		got, err := tt.patch.Apply(catalog.Sample(1))
		if !slices.Equal(faults(err), tt.want) || got != catalog.Sample(1) {
			t.Errorf("%.80v: %q, want %q and no change", tt.patch, faults(err), tt.want)
		}
	}
}

func TestNewProductNeedsFourFields(t *testing.T) {
	_, err := catalog.Patch{}.Apply(catalog.Blank())
	if want := []string{"sku required", "name required", "price required", "currency required"}; !slices.Equal(faults(err), want) {
		t.Errorf("got %q, want %q", faults(err), want)
	}
}

func TestPatchTidiesWithoutChangingMeaning(t *testing.T) {
	braces := strings.Repeat("{", 40)
	got, err := catalog.Patch{
		catalog.FieldSKU: "\ufeff a-1 \u200b", catalog.FieldName: "<script>", catalog.FieldPrice: "5", catalog.FieldCurrency: "jpy",
		catalog.FieldDescription: "one\r\ntwo", catalog.FieldAttributes: `{"z": 1.50, "a": "\"` + braces + `"}`,
	}.Apply(catalog.Blank())
	want := catalog.Values{
		SKU: "a-1", Name: "<script>", Price: 5, Currency: "JPY", Status: catalog.OnSale,
		Description: "one\ntwo", Attributes: `{"z":1.50,"a":"\"` + braces + `"}`,
	}
	if err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestSamplesSurviveBeingTypedInAgain(t *testing.T) {
	for id := int64(1); id <= 200; id++ {
		sample, patch := catalog.Sample(id), catalog.Patch{}
		for field := range catalog.AllFields.Each() {
			patch[field] = sample.Text(field)
		}
		if got, err := patch.Apply(catalog.Blank()); err != nil || got != sample {
			t.Fatalf("sample %d: fields %q differ, error %v", id, got.Diff(sample), err)
		}
	}
}
