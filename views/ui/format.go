package ui

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

// ID writes an id in plain digits.
func ID(id int64) string { return strconv.FormatInt(id, 10) }

// Count writes a whole number with its digits grouped.
func Count[N ~int | ~int64 | ~uint64](ctx context.Context, n N) string {
	return Decimal(ctx, float64(n), 0)
}

// Decimal writes a measurement with at most the given number of decimals.
func Decimal(ctx context.Context, value float64, decimals int) string {
	printer := message.NewPrinter(ViewerOf(ctx).Printer.Lang.Tag())
	return printer.Sprint(number.Decimal(value, number.MaxFractionDigits(decimals)))
}

// Percent writes a share of 1, such as 0.997, as "99.7%".
func Percent(ctx context.Context, share float64) string {
	return Decimal(ctx, 100*share, 1) + "%"
}

// Clock writes a time of day in the shop's zone. It adds the date unless that is today.
func Clock(ctx context.Context, t time.Time) string {
	viewer := ViewerOf(ctx)
	t = t.In(viewer.Zone)
	if t.Format(time.DateOnly) != viewer.Now.In(viewer.Zone).Format(time.DateOnly) {
		return DateTime(ctx, t)
	}
	return t.Format(time.TimeOnly) + otherOffset(viewer, t)
}

// Deadline is Clock rounded up to the second, so that what it promises is true.
func Deadline(ctx context.Context, t time.Time) string {
	return Clock(ctx, t.Add(time.Second-1).Truncate(time.Second))
}

// DateTime writes a date and time in the shop's zone.
func DateTime(ctx context.Context, t time.Time) string {
	t = t.In(ViewerOf(ctx).Zone)
	return t.Format(time.DateTime) + otherOffset(ViewerOf(ctx), t)
}

// otherOffset names t's offset only if daylight saving makes it differ from
// today's, which the page's frame names.
func otherOffset(viewer *Viewer, t time.Time) string {
	if name := ZoneName(t); name != ZoneName(viewer.Now.In(viewer.Zone)) {
		return " " + name
	}
	return ""
}

// zoneLabel names the shop's zone, as "Asia/Shanghai (UTC+8)".
func zoneLabel(viewer *Viewer) string {
	offset := ZoneName(viewer.Now.In(viewer.Zone))
	if viewer.Zone.String() == offset {
		return offset
	}
	return viewer.Zone.String() + " (" + offset + ")"
}

// ZoneName names t's zone by its offset, as "UTC+8": abbreviations such as CST
// mean different things in Shanghai and Chicago.
func ZoneName(t time.Time) string {
	offset := strings.TrimSuffix(t.Format("Z07:00"), ":00")
	return "UTC" + strings.NewReplacer("Z", "", "+0", "+", "-0", "-").Replace(offset)
}

// Duration writes a length of time in its two largest units, as "3 min 20 s".
func Duration(ctx context.Context, d time.Duration) string {
	const day = 24 * time.Hour
	if d > 0 && d < time.Second {
		return T(ctx, "%s ms", Decimal(ctx, float64(d)/float64(time.Millisecond), 1))
	}
	switch d = d.Round(time.Second); {
	case d < time.Minute:
		return T(ctx, "%d s", int64(d/time.Second))
	case d < time.Hour && d%time.Minute == 0:
		return T(ctx, "%d min", int64(d/time.Minute))
	case d < time.Hour:
		return T(ctx, "%d min %d s", int64(d/time.Minute), int64(d%time.Minute/time.Second))
	case d < day && d%time.Hour < time.Minute:
		return T(ctx, "%d h", int64(d/time.Hour))
	case d < day:
		return T(ctx, "%d h %d min", int64(d/time.Hour), int64(d%time.Hour/time.Minute))
	case d%day < time.Hour:
		return T(ctx, "%d d", int64(d/day))
	}
	return T(ctx, "%d d %d h", int64(d/day), int64(d%day/time.Hour))
}

// stopwatch writes what is left as countdown.js goes on to: "2:05", "1:02:05".
func stopwatch(left time.Duration) string {
	seconds := int(math.Ceil(max(left, 0).Seconds()))
	if seconds >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	}
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
