package app

import (
	"fmt"
	"slices"
	"strings"
)

// maxPrefixes bounds the patterns that Redis must match for every event.
const maxPrefixes = 32

// WatchPrefixFlag names other teams' keys.
type WatchPrefixFlag struct {
	WatchPrefix []string `sep:"none" placeholder:"PREFIX" help:"Also watch another team's keys, which it writes with a TTL and never deletes; may be repeated."`
}

// WatchedPrefixes returns the other teams' prefixes.
func (f WatchPrefixFlag) WatchedPrefixes() ([]string, error) {
	return readPrefixes("--watch-prefix", f.WatchPrefix)
}

// readPrefixes parts values at line breaks, which lets one environment variable
// hold several. A comma is part of a prefix.
func readPrefixes(flag string, values []string) (prefixes []string, err error) {
	for _, value := range values {
		prefixes = append(prefixes, strings.Split(strings.TrimSuffix(value, "\n"), "\n")...)
	}
	if len(prefixes) > maxPrefixes {
		return nil, fmt.Errorf("%s may be given at most %d times", flag, maxPrefixes)
	}
	if slices.Contains(prefixes, "") {
		return nil, fmt.Errorf("%s cannot be empty", flag)
	}
	return prefixes, nil
}
