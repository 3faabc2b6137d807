package sale

import (
	"errors"
	"strings"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// ParsePeriod reads a sale's start and end as ParseTime does, for a batch.Spec.
// Its problems blame starts_at and ends_at.
func ParsePeriod(start, end string, zone *time.Location) (startsAt, endsAt *time.Time, err error) {
	var fault *problem.Error
	if startsAt, fault = ParseTime(start, zone); fault != nil {
		err = fault.On("starts_at")
	}
	if endsAt, fault = ParseTime(end, zone); fault != nil {
		err = errors.Join(err, fault.On("ends_at"))
	}
	return startsAt, endsAt, err
}

// ParseEffectiveAt is ParsePeriod for the time of a planned change.
func ParseEffectiveAt(text string, zone *time.Location) (*time.Time, error) {
	at, fault := ParseTime(text, zone)
	if fault != nil {
		return nil, fault.On("effective_at")
	}
	return at, nil
}

// ParseTime reads a time such as "2027-01-01 00:00" on the clocks of zone, or an
// RFC 3339 time with its own offset. It returns nil for an empty text.
//
// Where summer time skips or repeats an hour, a time within it names no single
// moment, and is refused.
func ParseTime(text string, zone *time.Location) (*time.Time, *problem.Error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, nil
	}
	normal := strings.Replace(strings.ToUpper(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if t, err := time.Parse(layout, normal); err == nil {
			return new(t.UTC()), nil
		}
	}
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		wall, err := time.Parse(layout, normal)
		if err != nil {
			continue
		}
		switch moments := momentsShowing(wall, zone); len(moments) {
		case 0:
			return nil, problem.Invalid("time_skipped", "%s does not exist in %s: the clocks skip it. Choose another time.", text, zone.String())
		case 1:
			return &moments[0], nil
		default:
			return nil, problem.Invalid("time_repeated", "%s comes twice in %s, as the clocks go back. Choose another time.", text, zone.String())
		}
	}
	return nil, problem.Invalid("not_a_time", "“%s” is not a date and time such as 2027-01-01 00:00.", catalog.Excerpt(text))
}

// momentsShowing returns the moments at which the clocks of zone show what wall
// shows in UTC. It tries the offsets in force before and after.
func momentsShowing(wall time.Time, zone *time.Location) []time.Time {
	offsetAt := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	var moments []time.Time
	for _, days := range []int{-1, 1} {
		offset := offsetAt(wall.AddDate(0, 0, days))
		moment := wall.Add(-offset)
		if offsetAt(moment) == offset && (moments == nil || !moment.Equal(moments[0])) {
			moments = append(moments, moment)
		}
	}
	return moments
}
