package catalog_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog"
)

func TestEachFieldReadsAndWritesItsOwnMember(t *testing.T) {
	full := catalog.Values{
		SKU: "A", Name: "B", Description: "C", Price: 1, Currency: "USD", FloorPrice: 2, CampaignTag: "D",
		Weight: 3, FlashSale: true, Attributes: `{"e":4}`, Status: catalog.Withdrawn, Cost: 5,
	}
	members := reflect.VisibleFields(reflect.TypeFor[catalog.Values]())
	patch := catalog.Patch{}
	for field := range catalog.EveryField().Each() {
		member := members[len(patch)]
		if !strings.EqualFold(member.Name, strings.ReplaceAll(field.String(), "_", "")) {
			t.Errorf("field %s stands where member %s does", field, member.Name)
		}
		one := catalog.Values{}.With(field, full)
		if reflect.ValueOf(one).FieldByIndex(member.Index).IsZero() || one.Diff(catalog.Values{}) != field {
			t.Errorf("taking %s gives %+v", field, one)
		}
		patch[field] = full.Text(field)
	}
	if got, err := patch.Apply(catalog.Blank()); got != full || len(patch) != len(members) {
		t.Errorf("%d fields of %d read back as %+v, %v", len(patch), len(members), got, err)
	}
}

func TestTheConstantSetsAgreeWithTheTable(t *testing.T) {
	required, sales := catalog.FieldsWith(catalog.Required)&catalog.AllFields, catalog.FieldsWith(catalog.ForSales)&catalog.AllFields
	if required != catalog.RequiredFields || sales != catalog.SaleFields {
		t.Errorf("required: %s; for sales: %s", required, sales)
	}
}
