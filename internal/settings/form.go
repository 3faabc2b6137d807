package settings

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/shelflife/shelflife/internal/problem"
)

// Form is settings as a person types them, by field name.
type Form map[string]string

// Form writes s out, with durations in seconds.
func (s Settings) Form() Form {
	return Form{
		FieldTTL:           Seconds(s.TTL),
		FieldJitter:        Seconds(s.Jitter),
		FieldMissingTTL:    Seconds(s.MissingTTL),
		FieldLocalLag:      Seconds(s.LocalLag),
		FieldRefreshAhead:  strconv.Itoa(s.RefreshAhead),
		FieldEdgeTTL:       Seconds(s.EdgeTTL),
		FieldStaleIfError:  Seconds(s.StaleIfError),
		FieldPublishPace:   strconv.Itoa(s.PublishPace),
		FieldPublishPolicy: string(s.PublishPolicy),
		FieldGuardPercent:  strconv.Itoa(s.GuardPercent),
		FieldStrictGuards:  strconv.FormatBool(s.StrictGuards),
		FieldApproval:      string(s.Approval),
		FieldTimeZone:      s.TimeZone,

		FieldPriorPriceDays: strconv.Itoa(s.PriorPriceDays),
	}
}

// Parse reads and validates the form. A duration is a number of seconds, or
// has a unit, as in "3m".
func (f Form) Parse(cache Cache) (Settings, error) {
	var errs []error
	// Chinese input methods type full-width digits.
	text := func(field string) string { return strings.TrimSpace(width.Narrow.String(f[field])) }
	duration := func(field string) time.Duration {
		typed := text(field)
		if _, err := strconv.ParseFloat(typed, 64); err == nil {
			typed += "s"
		}
		d, err := time.ParseDuration(typed)
		if err != nil {
			errs = append(errs, problem.Invalid(CodeInvalid, "“%s” is not a number of seconds.", f[field]).On(field))
		}
		return d
	}
	number := func(field string) int {
		n, err := strconv.Atoi(text(field))
		if err != nil {
			errs = append(errs, problem.Invalid(CodeInvalid, "“%s” is not a whole number.", f[field]).On(field))
		}
		return n
	}
	s := Settings{
		Lifetimes: Lifetimes{
			TTL:          duration(FieldTTL),
			Jitter:       duration(FieldJitter),
			MissingTTL:   duration(FieldMissingTTL),
			LocalLag:     duration(FieldLocalLag),
			RefreshAhead: number(FieldRefreshAhead),
		},
		PublishPace:   number(FieldPublishPace),
		PublishPolicy: PublishPolicy(text(FieldPublishPolicy)),
		GuardPercent:  number(FieldGuardPercent),
		StrictGuards:  text(FieldStrictGuards) == "true",
		Approval:      Approval(text(FieldApproval)),
		TimeZone:      text(FieldTimeZone),
	}
	if text(FieldEdgeTTL) != "" { // a form of the first release has none
		s.EdgeTTL = duration(FieldEdgeTTL)
	}
	if text(FieldStaleIfError) != "" {
		s.StaleIfError = duration(FieldStaleIfError)
	}
	if text(FieldPriorPriceDays) != "" {
		s.PriorPriceDays = number(FieldPriorPriceDays)
	}
	if len(errs) > 0 {
		return s, withOtherFields(errors.Join(errs...), s.Validate(cache))
	}
	return s, s.Validate(cache)
}

// withOtherFields adds to first those problems of second that blame other fields.
func withOtherFields(first, second error) error {
	blamed, all := problem.All(first), []error{first}
	for _, p := range problem.All(second) {
		if !slices.ContainsFunc(blamed, func(known *problem.Error) bool { return known.Field == p.Field }) {
			all = append(all, p)
		}
	}
	return errors.Join(all...)
}
