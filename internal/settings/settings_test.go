package settings

import (
	"slices"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/problem"
)

func TestFormRefusesByName(t *testing.T) {
	for _, c := range []struct{ field, typed string }{
		{FieldTTL, "0.5"}, {FieldTTL, "0"}, {FieldTTL, "90.5"}, {FieldTTL, "25h"}, {FieldTTL, "soon"}, {FieldTTL, ""}, {FieldTTL, "NaN"},
		{FieldJitter, "181"}, {FieldJitter, "180"}, {FieldJitter, "-1"},
		{FieldMissingTTL, "300ms"},
		{FieldLocalLag, "-1"}, {FieldLocalLag, "61"},
		{FieldRefreshAhead, "51"}, {FieldRefreshAhead, "0.1"},
		{FieldPublishPace, "0"}, {FieldPublishPolicy, "sometimes"}, {FieldGuardPercent, "0"},
		{FieldTimeZone, "Mars/Olympus"}, {FieldTimeZone, "Local"}, {FieldTimeZone, ""},
	} {
		form := Defaults().Form()
		form[c.field] = c.typed
		_, err := form.Parse()
		var blamed []string
		for _, p := range problem.All(err) {
			blamed = append(blamed, p.Field)
		}
		if !slices.Equal(blamed, []string{c.field}) {
			t.Errorf("%s = %q: blamed %v (%v)", c.field, c.typed, blamed, err)
		}
	}
}

func TestFormReadsWhatPeopleType(t *testing.T) {
	for _, typed := range []string{"120", " 120 ", "120s", "2m", "１２０"} {
		form := Defaults().Form()
		form[FieldTTL] = typed
		if got, err := form.Parse(); err != nil || got.TTL != 2*time.Minute {
			t.Errorf("%q: TTL %v, error %v", typed, got.TTL, err)
		}
	}
}

func TestPolicyDecides(t *testing.T) {
	yes, no := true, false
	for i, c := range []struct {
		policy        PublishPolicy
		asked         *bool
		want, refused bool
	}{
		{PublishOnRequest, nil, false, false},
		{PublishOnRequest, &yes, true, false},
		{PublishByDefault, nil, true, false},
		{PublishByDefault, &no, false, false},
		{PublishNever, nil, false, false},
		{PublishNever, &no, false, false},
		{PublishNever, &yes, false, true},
	} {
		got, err := c.policy.Decide(c.asked)
		if got != c.want || problem.HasCode(err, "publish_now_forbidden") != c.refused {
			t.Errorf("case %d: got %v, %v", i, got, err)
		}
	}
}
