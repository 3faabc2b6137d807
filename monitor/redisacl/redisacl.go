// Package redisacl writes the Redis users under which nobody, Shelflife
// included, can remove a cache entry.
package redisacl

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/shelflife/shelflife/monitor/watch"
)

// Config says which keys to protect. A password that is left empty is generated.
type Config struct {
	Prefix string
	DB     int
	// TeamPrefix begins the other team's own keys. Empty means "team:".
	TeamPrefix string

	ServicePassword, WatcherPassword, TeamPassword string

	// NoTrace withholds MONITOR, which shows every value on the server.
	NoTrace bool
	// EnableNotifications grants CONFIG SET, which can change any setting.
	EnableNotifications bool
}

// A User is one Redis account.
type User struct {
	Name, Password string
	// Rules are the words of ACL SETUSER, with a selector as one word.
	Rules []string
}

// String returns the user as a line of redis.conf, or of an ACL file.
func (u User) String() string {
	return fmt.Sprintf("user %s reset on >%s %s", u.Name, u.Password, strings.Join(u.Rules, " "))
}

func (u User) command() string {
	return fmt.Sprintf("ACL SETUSER %s reset on '>%s' '%s'", u.Name, u.Password, strings.Join(u.Rules, "' '"))
}

// Accounts are the users of one installation.
type Accounts struct {
	// Service serves customers. Its only write is SETEX.
	Service User
	// Watcher reads events and TTLs, and writes only its canary.
	Watcher User
	// Team is a template for everyone else: free with keys of its own, and
	// read-only on the cache.
	Team User
}

// All returns the three users.
func (a Accounts) All() []User { return []User{a.Service, a.Watcher, a.Team} }

// Lines returns the users as an ACL file, or as a part of redis.conf.
func (a Accounts) Lines() string { return a.format(User.String) }

// Commands returns ACL SETUSER commands, for redis-cli's standard input.
func (a Accounts) Commands() string { return a.format(User.command) }

func (a Accounts) format(line func(User) string) string {
	var text strings.Builder
	for _, user := range a.All() {
		text.WriteString(line(user) + "\n")
	}
	return text.String()
}

// Users returns the accounts for a configuration.
func Users(c Config) (Accounts, error) { return UsersWatching(c) }

// UsersWatching is Users with a watcher that also covers other teams' prefixes.
func UsersWatching(c Config, prefixes ...string) (Accounts, error) {
	c.TeamPrefix = cmp.Or(c.TeamPrefix, "team:")
	if err := c.validate(prefixes); err != nil {
		return Accounts{}, err
	}
	entries, team := watch.Pattern(c.Prefix), watch.Pattern(c.TeamPrefix)

	// A script must find its command and all its keys in one selector.
	service := append([]string{"~" + entries, "~lock:{" + entries + "}"}, c.commands(
		"get pttl scan setex eval evalsha cluster|shards")...)

	watcher := c.watchRules(append([]string{c.Prefix}, prefixes...))
	watcher = append(watcher, c.commands(
		"psubscribe pttl scan info time client|list config|get acl|log acl|dryrun acl|users")...)
	if !c.NoTrace {
		watcher = append(watcher, "+monitor")
	}
	if c.EnableNotifications {
		watcher = append(watcher, "+config|set")
	}
	watcher = append(watcher, "(~"+watch.Pattern(watch.CanaryPrefix)+" +get +setex)")

	return Accounts{
		Service: User{"shelflife", cmp.Or(c.ServicePassword, rand.Text()), service},
		Watcher: User{"shelflife-watch", cmp.Or(c.WatcherPassword, rand.Text()), watcher},
		Team: User{"other-team", cmp.Or(c.TeamPassword, rand.Text()),
			[]string{"~" + team, "%R~" + entries, "&" + team, "+@all", "-@dangerous", "+info"}},
	}, nil
}

// watchRules allow the keys' TTLs and events, each rule once.
func (c Config) watchRules(prefixes []string) (rules []string) {
	add := func(rule string) {
		if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	for _, prefix := range prefixes {
		add("%R~" + watch.Pattern(prefix))
		for _, channel := range watch.Channels(c.DB, prefix) {
			add("&" + channel)
		}
	}
	return rules
}

// commands allows the named commands, and those that any client needs to
// connect and to find its way in a cluster.
func (c Config) commands(names string) []string {
	names += " ping client|setname cluster|slots asking"
	if c.DB != 0 {
		names += " select"
	}
	rules := []string{"-@all"}
	for name := range strings.FieldsSeq(names) {
		rules = append(rules, "+"+name)
	}
	return rules
}

func (c Config) validate(watched []string) error {
	if c.Prefix == "" {
		return errors.New("the key prefix is empty")
	}
	for _, own := range []string{c.Prefix, "lock:{" + c.Prefix, watch.CanaryPrefix} {
		if strings.HasPrefix(own, c.TeamPrefix) || strings.HasPrefix(c.TeamPrefix, own) {
			return fmt.Errorf("the team's prefix %q overlaps %q, and an ACL cannot take keys away", c.TeamPrefix, own)
		}
	}
	if slices.Contains(watched, "") {
		return errors.New("a watched prefix is empty")
	}
	if c.DB < 0 {
		return errors.New("the database number cannot be negative")
	}
	for _, field := range [][2]string{
		{"the key prefix", c.Prefix}, {"the team's prefix", c.TeamPrefix},
		{"a watched prefix", strings.Join(watched, "")},
		{"a password", c.ServicePassword + c.WatcherPassword + c.TeamPassword},
	} {
		if strings.ContainsFunc(field[1], needsQuoting) {
			return fmt.Errorf(`%s holds a space or one of '"\(), which an ACL file cannot express`, field[0])
		}
	}
	return nil
}

func needsQuoting(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(`'"\()`, r)
}
