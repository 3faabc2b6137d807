package detail

import (
	"errors"
	"strconv"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
)

// Lifetimes returns the shop's settings as the cache takes them.
func Lifetimes(l settings.Lifetimes) cachesvc.Lifetimes {
	return cachesvc.Lifetimes{
		TTL:          l.TTL,
		Jitter:       l.Jitter,
		MissingTTL:   l.MissingTTL,
		LocalLag:     l.LocalLag,
		RefreshAhead: float64(l.RefreshAhead) / 100,
		StaleIfError: l.StaleIfError,
	}
}

// Settings describes the product cache to the settings that govern it.
func Settings() settings.Cache {
	return settings.Cache{Format: Format, CheckLifetimes: checkLifetimes}
}

// checkLifetimes words the cache's refusal for people, and adds the shop's
// upper limits.
func checkLifetimes(l settings.Lifetimes) error {
	// The cache names only its first refusal, so it is asked about each field alone.
	refuses := func(alone settings.Lifetimes) bool { return Lifetimes(alone).Validate() != nil }
	const anyTTL = settings.MaxTTL + time.Second

	var problems []error
	badTTL := refuses(settings.Lifetimes{TTL: l.TTL}) || l.TTL > settings.MaxTTL
	if badTTL {
		problems = append(problems, notWholeSeconds(settings.FieldTTL, time.Second))
	}
	if refuses(settings.Lifetimes{TTL: anyTTL, Jitter: l.Jitter}) {
		problems = append(problems, notWholeSeconds(settings.FieldJitter, 0))
	} else if !badTTL && refuses(settings.Lifetimes{TTL: l.TTL, Jitter: l.Jitter}) {
		problems = append(problems, problem.Invalid(settings.CodeInvalid, "The jitter (%s) must be less than the TTL (%s).",
			settings.Seconds(l.Jitter)+"s", settings.Seconds(l.TTL)+"s").On(settings.FieldJitter))
	}
	if refuses(settings.Lifetimes{TTL: anyTTL, MissingTTL: l.MissingTTL}) || l.MissingTTL > settings.MaxTTL {
		problems = append(problems, notWholeSeconds(settings.FieldMissingTTL, 0))
	}
	if refuses(settings.Lifetimes{TTL: anyTTL, LocalLag: l.LocalLag}) || l.LocalLag > settings.MaxLocalLag {
		problems = append(problems, problem.Invalid(settings.CodeInvalid, "Must be from 0 to %s seconds.",
			settings.Seconds(settings.MaxLocalLag)).On(settings.FieldLocalLag))
	}
	if refuses(settings.Lifetimes{TTL: anyTTL, RefreshAhead: l.RefreshAhead}) {
		problems = append(problems, problem.Invalid(settings.CodeInvalid, "Must be a whole number from %s to %s.",
			"0", strconv.Itoa(settings.MaxRefreshAhead)).On(settings.FieldRefreshAhead))
	}
	problems = append(problems, checkSeconds(settings.FieldEdgeTTL, l.EdgeTTL), checkSeconds(settings.FieldStaleIfError, l.StaleIfError))
	return errors.Join(problems...)
}

func checkSeconds(field string, d time.Duration) error {
	if d < 0 || d > settings.MaxTTL || d%time.Second != 0 {
		return notWholeSeconds(field, 0)
	}
	return nil
}

func notWholeSeconds(field string, least time.Duration) error {
	return problem.Invalid(settings.CodeInvalid, "Must be a whole number of seconds from %s to %s.",
		settings.Seconds(least), settings.Seconds(settings.MaxTTL)).On(field)
}
