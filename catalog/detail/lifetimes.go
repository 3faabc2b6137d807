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
	}
}

// Settings describes the product cache to the settings that govern it.
func Settings() settings.Cache {
	return settings.Cache{Format: Format, CheckLifetimes: checkLifetimes}
}

// checkLifetimes words the cache's refusal for people, and adds the shop's
// upper limits.
func checkLifetimes(l settings.Lifetimes) error {
	var refused string
	if refusal, ok := errors.AsType[*cachesvc.SettingError](Lifetimes(l).Validate()); ok {
		refused = refusal.Setting
	}
	var problems []error
	if refused == "TTL" || l.TTL > settings.MaxTTL {
		problems = append(problems, notWholeSeconds(settings.FieldTTL, time.Second))
	}
	if refused == "Jitter" && l.Jitter >= l.TTL {
		problems = append(problems, problem.Invalid(settings.CodeInvalid, "The jitter (%s) must be less than the TTL (%s).",
			settings.Seconds(l.Jitter)+"s", settings.Seconds(l.TTL)+"s").On(settings.FieldJitter))
	} else if refused == "Jitter" {
		problems = append(problems, notWholeSeconds(settings.FieldJitter, 0))
	}
	if refused == "MissingTTL" || l.MissingTTL > settings.MaxTTL {
		problems = append(problems, notWholeSeconds(settings.FieldMissingTTL, 0))
	}
	if refused == "LocalLag" || l.LocalLag > settings.MaxLocalLag {
		problems = append(problems, problem.Invalid(settings.CodeInvalid, "Must be from 0 to %s seconds.",
			settings.Seconds(settings.MaxLocalLag)).On(settings.FieldLocalLag))
	}
	if refused == "RefreshAhead" {
		problems = append(problems, problem.Invalid(settings.CodeInvalid, "Must be a whole number from %s to %s.",
			"0", strconv.Itoa(settings.MaxRefreshAhead)).On(settings.FieldRefreshAhead))
	}
	return errors.Join(problems...)
}

func notWholeSeconds(field string, least time.Duration) error {
	return problem.Invalid(settings.CodeInvalid, "Must be a whole number of seconds from %s to %s.",
		settings.Seconds(least), settings.Seconds(settings.MaxTTL)).On(field)
}
