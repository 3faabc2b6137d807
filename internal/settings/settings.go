// Package settings holds what an admin may change while Shelflife runs. Flags
// are the defaults until settings are saved; after that, every instance
// follows the database.
package settings

import (
	"errors"
	"strconv"
	"time"
	_ "time/tzdata" // the shop's zone must not depend on what a host has installed

	"github.com/shelflife/shelflife/internal/problem"
)

// Settings are the live settings.
type Settings struct {
	Lifetimes
	// PublishPace is how many entries a second publish now may refresh, over
	// all batches and instances.
	PublishPace   int           `json:"publish_pace"`
	PublishPolicy PublishPolicy `json:"publish_policy"`
	// GuardPercent is the largest price change that needs no confirmation.
	GuardPercent int `json:"guard_percent"`
	// StrictGuards makes the advisory guards need confirmation in the API and the
	// command too, as they always do in the console.
	StrictGuards bool `json:"strict_guards"`
	// Approval says which batches wait for a second person.
	Approval Approval `json:"approval"`
	// PriorPriceDays is the window of a sale's prior price. Zero turns that off.
	PriorPriceDays int `json:"prior_price_days"`
	// TimeZone is the shop's zone, by its IANA name.
	TimeZone string `json:"time_zone"`

	location *time.Location
}

// Lifetimes say how long cached values live.
type Lifetimes struct {
	// An entry lives for TTL, give or take up to Jitter.
	TTL    time.Duration `json:"ttl"`
	Jitter time.Duration `json:"jitter"`
	// MissingTTL is the longest life of a "no such product". Zero means half
	// of TTL.
	MissingTTL time.Duration `json:"missing_ttl"`
	// LocalLag is how long an instance may reuse a value that it has read.
	LocalLag time.Duration `json:"local_lag"`
	// RefreshAhead is the last part of an entry's life, in percent, in which
	// a read starts a fill. Zero turns that off.
	RefreshAhead int `json:"refresh_ahead"`
	// EdgeTTL is how long a shared cache downstream may keep an answer. Zero
	// forbids it.
	EdgeTTL time.Duration `json:"edge_ttl"`
	// StaleIfError is how long past its expiry a local copy may answer while the
	// database cannot. Zero forbids it.
	StaleIfError time.Duration `json:"stale_if_error"`
}

// LongestTTL is the longest that any entry lives.
func (l Lifetimes) LongestTTL() time.Duration {
	return max(l.TTL+l.Jitter, l.MissingTTL)
}

// Defaults returns the settings of an installation that has chosen nothing.
func Defaults() Settings {
	return Settings{
		Lifetimes:     Lifetimes{TTL: 180 * time.Second, Jitter: 30 * time.Second, LocalLag: time.Second, RefreshAhead: 10},
		PublishPace:   500,
		PublishPolicy: PublishOnRequest,
		GuardPercent:  50,
		Approval:      ApprovalOff,
		TimeZone:      "UTC",
		location:      time.UTC,
	}
}

// Location returns the shop's zone, as of when the settings were read.
func (s Settings) Location() *time.Location { return s.location }

// PriorPriceWindow is PriorPriceDays, each of 24 hours.
func (s Settings) PriorPriceWindow() time.Duration {
	return time.Duration(s.PriorPriceDays) * 24 * time.Hour
}

// FieldPriorPriceDays is the name of Settings.PriorPriceDays, and MaxPriorPriceDays its largest value.
const (
	FieldPriorPriceDays = "prior-price-days"
	MaxPriorPriceDays   = 365
)

// The settings' names, in flags, forms and error messages alike.
const (
	FieldTTL           = "ttl"
	FieldJitter        = "ttl-jitter"
	FieldMissingTTL    = "missing-ttl"
	FieldLocalLag      = "local-lag"
	FieldRefreshAhead  = "refresh-ahead"
	FieldEdgeTTL       = "edge-ttl"
	FieldStaleIfError  = "stale-if-error"
	FieldPublishPace   = "publish-pace"
	FieldPublishPolicy = "publish-policy"
	FieldGuardPercent  = "guard-percent"
	FieldStrictGuards  = "strict-guards"
	FieldTimeZone      = "time-zone"
)

// The largest values allowed.
const (
	MaxTTL          = 24 * time.Hour
	MaxLocalLag     = time.Minute
	MaxRefreshAhead = 50
	MaxPublishPace  = 10_000
	MaxGuardPercent = 1000
)

// CodeInvalid is the problem of a setting that is not allowed.
const CodeInvalid = "invalid_setting"

// Cache is what the settings need to know of the cache that they govern.
type Cache struct {
	// Format names the entry format that this instance reads and writes.
	Format string
	// CheckLifetimes returns the problems of lifetimes that it cannot use.
	CheckLifetimes func(Lifetimes) error
}

// Validate returns a problem for each setting that is not allowed.
func (s Settings) Validate(cache Cache) error {
	_, err := s.resolve()
	return errors.Join(cache.CheckLifetimes(s.Lifetimes), err)
}

// resolve validates all but the lifetimes, and returns s ready for use.
func (s Settings) resolve() (Settings, error) {
	var zoneErr error
	s.location, zoneErr = loadZone(s.TimeZone)
	return s, errors.Join(
		checkRange(FieldPublishPace, s.PublishPace, 1, MaxPublishPace),
		s.PublishPolicy.validate(),
		s.Approval.validate(),
		checkRange(FieldGuardPercent, s.GuardPercent, 1, MaxGuardPercent),
		checkRange(FieldPriorPriceDays, s.PriorPriceDays, 0, MaxPriorPriceDays),
		zoneErr,
	)
}

func checkRange(field string, n, least, most int) error {
	if n < least || n > most {
		return problem.Invalid(CodeInvalid, "Must be a whole number from %s to %s.", strconv.Itoa(least), strconv.Itoa(most)).On(field)
	}
	return nil
}

// loadZone refuses "Local", which would differ from one instance to the next.
func loadZone(name string) (*time.Location, error) {
	location, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, problem.Invalid(CodeInvalid, "“%s” is not a time zone. Use a name such as Asia/Shanghai or UTC.", name).On(FieldTimeZone)
	}
	return location, nil
}

// Seconds writes d as a plain number of seconds, as the settings form takes it.
func Seconds(d time.Duration) string {
	return strconv.FormatFloat(d.Seconds(), 'f', -1, 64)
}
