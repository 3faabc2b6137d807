package watch

import (
	"slices"
	"strings"
)

// prefixes are the watched prefixes, each once.
type prefixes []string

func newPrefixes(first string, more []string) prefixes {
	all := prefixes{first}
	for _, prefix := range more {
		if !slices.Contains(all, prefix) {
			all = append(all, prefix)
		}
	}
	return all
}

// of returns the longest prefix of a key, and whether the key is watched at all.
func (p prefixes) of(key string) (longest string, watched bool) {
	for _, prefix := range p {
		if strings.HasPrefix(key, prefix) && len(prefix) >= len(longest) {
			longest, watched = prefix, true
		}
	}
	return longest, watched
}

// channels returns the patterns to subscribe to. Redis sends an event once for
// each pattern that matches, so a prefix that another includes is left out.
func (p prefixes) channels(db int) []string {
	var channels []string
	for _, prefix := range p {
		if !slices.ContainsFunc(p, func(other string) bool { return other != prefix && strings.HasPrefix(prefix, other) }) {
			channels = append(channels, Channels(db, prefix)...)
		}
	}
	slices.Sort(channels)
	return slices.Compact(channels)
}
