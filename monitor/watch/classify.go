package watch

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// classify returns what a traced command does to the keys under a prefix, if anything.
func (w *Watcher) classify(c command, prefix string) (Finding, bool) {
	write, writes := writeNamed(c.name)
	db := w.config.Redis.DB
	finding := Finding{Kind: write.kind, Cause: c.name}
	switch {
	case !writes, c.name == "migrate" && isCluster(w.config.Redis): // resharding
		return finding, false
	case c.name == "flushall":
		return finding, true
	case c.name == "swapdb":
		return finding, slices.Contains(c.args(), strconv.Itoa(db))
	case c.db != db || c.name == "flushdb":
		return finding, c.db == db
	}

	args := c.args()
	for _, key := range write.targets(args) {
		if under, watched := w.prefixes.of(key); watched && under == prefix && len(finding.Keys) < MaxKeys {
			finding.Prefix, finding.Keys = prefix, append(finding.Keys, key)
		}
	}
	if finding.Keys == nil {
		return finding, false
	}

	// The kind must be the one that Run reports, or the caller is filed under
	// another incident.
	ttl, expires := ttlSetBy(c.name, args)
	switch {
	case expires && ttl < max(w.config.MinTTL, time.Millisecond):
		finding.Kind = Delete
	case expires && slices.Contains([]string{"set", "setex", "psetex"}, c.name), c.name == "getex" && len(args) == 1:
		return finding, false // as the owner writes, or reads
	case strings.HasPrefix(c.name, "rename") && finding.Keys[0] != args[0]:
		finding.Kind = Tamper // onto a watched key
	}
	return finding, true
}

// ttlSetBy returns the TTL that a command gives its key, if it sets one.
func ttlSetBy(command string, args []string) (ttl time.Duration, sets bool) {
	option := map[string]string{
		"setex": "ex", "expire": "ex", "psetex": "px", "pexpire": "px", "expireat": "exat", "pexpireat": "pxat",
	}[command]
	if option != "" && len(args) > 1 {
		return parseTTL(option, args[1])
	}
	if first, ok := map[string]int{"getex": 1, "set": 2}[command]; ok {
		for i := first; i+1 < len(args) && !sets; i++ {
			ttl, sets = parseTTL(strings.ToLower(args[i]), args[i+1])
		}
	}
	return ttl, sets
}

// parseTTL reads the amount that follows EX, PX, EXAT or PXAT.
func parseTTL(option, amount string) (time.Duration, bool) {
	n, err := strconv.ParseInt(amount, 10, 64)
	switch option {
	case "ex": // Sub saturates where a multiplication would overflow
		return time.Unix(n, 0).Sub(time.Unix(0, 0)), err == nil
	case "px":
		return time.UnixMilli(n).Sub(time.Unix(0, 0)), err == nil
	case "exat":
		return time.Until(time.Unix(n, 0)), err == nil
	case "pxat":
		return time.Until(time.UnixMilli(n)), err == nil
	}
	return 0, false
}
