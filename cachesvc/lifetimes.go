package cachesvc

import (
	"cmp"
	"math/rand/v2"
	"time"
)

// Lifetimes say how long values last. TTL, Jitter and MissingTTL are whole
// seconds, as SETEX requires.
type Lifetimes struct {
	// An entry lives TTL ± Jitter, so that entries filled together expire apart.
	TTL, Jitter time.Duration
	// "Not found" lives from two thirds of MissingTTL to all of it. Zero stands
	// for half the TTL.
	MissingTTL time.Duration
	// LocalLag is how long after a read of Redis, the database or the change log
	// its result may answer new calls. At zero, every call makes a read.
	LocalLag time.Duration
	// RefreshAhead is the last part of an entry's life, up to a half, in which
	// a read starts a background fill. Zero switches that off.
	RefreshAhead float64
	// StaleIfError is how long past its entry's expiry a local copy may answer in
	// place of the database's error. Zero switches that off. See [Answer.Stale].
	StaleIfError time.Duration
}

// DefaultLifetimes suit data that may lag by a few minutes.
func DefaultLifetimes() Lifetimes {
	return Lifetimes{TTL: 180 * time.Second, Jitter: 30 * time.Second, LocalLag: time.Second, RefreshAhead: 0.1}
}

// Validate returns a [*SettingError] for the first field that cannot be used.
func (l Lifetimes) Validate() error {
	switch {
	case l.TTL < time.Second || !wholeSeconds(l.TTL):
		return badSetting("TTL", "must be whole seconds, at least 1s, not %v", l.TTL)
	case l.Jitter < 0 || l.Jitter >= l.TTL || !wholeSeconds(l.Jitter):
		return badSetting("Jitter", "must be whole seconds, less than the TTL of %v, not %v", l.TTL, l.Jitter)
	case l.MissingTTL < 0 || !wholeSeconds(l.MissingTTL):
		return badSetting("MissingTTL", "must be whole seconds, or 0 for half the TTL, not %v", l.MissingTTL)
	case l.LocalLag < 0:
		return badSetting("LocalLag", "must be 0 or more, not %v", l.LocalLag)
	case !(l.RefreshAhead >= 0 && l.RefreshAhead <= 0.5):
		return badSetting("RefreshAhead", "must be from 0 to 0.5, not %v", l.RefreshAhead)
	case l.StaleIfError < 0:
		return badSetting("StaleIfError", "must be 0 or more, not %v", l.StaleIfError)
	}
	return nil
}

// Longest is the longest TTL that these lifetimes give any entry.
func (l Lifetimes) Longest() time.Duration {
	_, found := l.span(true)
	_, missing := l.span(false)
	return max(found, missing)
}

// span is the range of TTLs for a row that was found, or for one that was not.
func (l Lifetimes) span(found bool) (shortest, longest time.Duration) {
	if found {
		return l.TTL - l.Jitter, l.TTL + l.Jitter
	}
	longest = max(cmp.Or(l.MissingTTL, l.TTL/2).Truncate(time.Second), time.Second)
	return (longest * 2 / 3).Round(time.Second), longest
}

// randomTTL picks the TTL of one entry.
func (l Lifetimes) randomTTL(found bool) time.Duration {
	shortest, longest := l.span(found)
	return (shortest + rand.N(longest-shortest+time.Second)).Truncate(time.Second)
}

// lastPart is the end of an entry's life in which a read refreshes it.
func (l Lifetimes) lastPart(ttl time.Duration) time.Duration {
	return time.Duration(l.RefreshAhead * float64(ttl))
}

// checkEvery is how often the filter and the change log are brought up to date. It
// follows the local lag, and lets one check in it be lost or late.
func (l Lifetimes) checkEvery() time.Duration {
	return max(min(cmp.Or(l.LocalLag, time.Second), time.Second)/3, minInterval)
}

func wholeSeconds(d time.Duration) bool { return d%time.Second == 0 }
