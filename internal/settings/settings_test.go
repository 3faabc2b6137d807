package settings_test

import (
	"slices"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
)

func TestFormRefusesByName(t *testing.T) {
	for _, c := range []struct{ field, typed string }{
		{settings.FieldTTL, "0.5"}, {settings.FieldTTL, "0"}, {settings.FieldTTL, "90.5"}, {settings.FieldTTL, "25h"}, {settings.FieldTTL, "soon"}, {settings.FieldTTL, ""}, {settings.FieldTTL, "NaN"},
		{settings.FieldJitter, "181"}, {settings.FieldJitter, "180"}, {settings.FieldJitter, "-1"},
		{settings.FieldMissingTTL, "300ms"},
		{settings.FieldLocalLag, "-1"}, {settings.FieldLocalLag, "61"},
		{settings.FieldRefreshAhead, "51"}, {settings.FieldRefreshAhead, "0.1"},
		{settings.FieldEdgeTTL, "-1"}, {settings.FieldEdgeTTL, "1.5"}, {settings.FieldEdgeTTL, "25h"}, {settings.FieldEdgeTTL, "soon"},
		{settings.FieldStaleIfError, "-1"}, {settings.FieldStaleIfError, "0.5"}, {settings.FieldStaleIfError, "25h"},
		{settings.FieldPublishPace, "0"}, {settings.FieldPublishPolicy, "sometimes"}, {settings.FieldGuardPercent, "0"},
		{settings.FieldTimeZone, "Mars/Olympus"}, {settings.FieldTimeZone, "Local"}, {settings.FieldTimeZone, ""},
	} {
		form := settings.Defaults().Form()
		form[c.field] = c.typed
		_, err := form.Parse(detail.Settings())
		var blamed []string
		for _, p := range problem.All(err) {
			blamed = append(blamed, p.Field)
		}
		if !slices.Equal(blamed, []string{c.field}) {
			t.Errorf("%s = %q: blamed %v (%v)", c.field, c.typed, blamed, err)
		}
	}
}

func TestFormNamesEveryBadLifetime(t *testing.T) {
	form := settings.Defaults().Form()
	bad := []string{settings.FieldTTL, settings.FieldJitter, settings.FieldMissingTTL, settings.FieldLocalLag, settings.FieldRefreshAhead}
	for _, field := range bad {
		form[field] = "-1"
	}
	_, err := form.Parse(detail.Settings())
	if !slices.EqualFunc(problem.All(err), bad, func(p *problem.Error, field string) bool { return p.Field == field }) {
		t.Errorf("got %v, want a problem for each of %v", err, bad)
	}
}

func TestAnUnreadableValueHidesNoOtherProblem(t *testing.T) {
	form := settings.Defaults().Form()
	bad := []string{settings.FieldTTL, settings.FieldGuardPercent, settings.FieldTimeZone}
	form[settings.FieldTTL], form[settings.FieldGuardPercent], form[settings.FieldTimeZone] = "soon", "0", "Mars"
	_, err := form.Parse(detail.Settings())
	if !slices.EqualFunc(problem.All(err), bad, func(p *problem.Error, field string) bool { return p.Field == field }) {
		t.Errorf("got %v, want a problem for each of %v", err, bad)
	}
}

func TestFormReadsWhatPeopleType(t *testing.T) {
	for _, typed := range []string{"120", " 120 ", "120s", "2m", "１２０"} {
		form := settings.Defaults().Form()
		form[settings.FieldTTL] = typed
		if got, err := form.Parse(detail.Settings()); err != nil || got.TTL != 2*time.Minute {
			t.Errorf("%q: TTL %v, error %v", typed, got.TTL, err)
		}
	}
}

func TestPolicyDecides(t *testing.T) {
	yes, no := true, false
	for i, c := range []struct {
		policy        settings.PublishPolicy
		asked         *bool
		want, refused bool
	}{
		{settings.PublishOnRequest, nil, false, false},
		{settings.PublishOnRequest, &yes, true, false},
		{settings.PublishByDefault, nil, true, false},
		{settings.PublishByDefault, &no, false, false},
		{settings.PublishNever, nil, false, false},
		{settings.PublishNever, &no, false, false},
		{settings.PublishNever, &yes, false, true},
	} {
		got, err := c.policy.Decide(c.asked)
		if got != c.want || problem.HasCode(err, "publish_now_forbidden") != c.refused {
			t.Errorf("case %d: got %v, %v", i, got, err)
		}
	}
}
