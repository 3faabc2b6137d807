// Package doctor checks a deployment, and says how to fix what it finds. It
// changes no setting and no product's entry: it writes only keys of its own, which expire.
package doctor

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/signon"
)

const (
	// serverTimeout bounds the checks of one server.
	serverTimeout = 10 * time.Second
	// maxClockOffset keeps a timed sale on the second.
	maxClockOffset = 500 * time.Millisecond
)

// Config is the deployment, as `shelflife serve` would be told of it.
type Config struct {
	Database database.Config
	// Service and Watcher are the two Redis accounts; nil in embedded mode.
	Service, Watcher *redis.UniversalOptions
	Prefix           string
	// WatchPrefixes are other teams' keys, which the watcher covers too.
	WatchPrefixes []string
	// Watch is false where the watcher is turned off.
	Watch bool
	// Admins are the Redis users who are meant to be able to delete anything.
	Admins []string
	// LinkFile is empty if there is no link.
	LinkFile string
	// SignOn is nil if there is no company sign-on.
	SignOn *signon.Config
}

// Verdict is the outcome of one check.
type Verdict string

// The verdicts.
const (
	Passed  Verdict = "ok"
	Warning Verdict = "warn"
	Failed  Verdict = "FAIL"
)

// A Check is the result of one check.
type Check struct {
	// Subject is the server concerned.
	Subject string
	Verdict Verdict
	Text    string
	// Fix is empty only for a check that passed.
	Fix string
}

// A Report is the checks, in order, by subject.
type Report []Check

// Examine runs every check.
func Examine(ctx context.Context, config Config) Report {
	c := &checker{Config: config}
	c.checkDatabase(ctx)
	c.checkRedis(ctx)
	c.checkLink(ctx)
	c.checkSignOn(ctx)
	return c.report
}

// Print writes the report for a person to read.
func (r Report) Print(w io.Writer) {
	for i, c := range r {
		if i == 0 || r[i-1].Subject != c.Subject {
			fmt.Fprintf(w, "\n%s\n", c.Subject)
		}
		fmt.Fprintf(w, "  %-4s  %s\n", c.Verdict, c.Text)
		if c.Fix != "" {
			fmt.Fprintf(w, "        Fix: %s\n", c.Fix)
		}
	}
	fmt.Fprintf(w, "\nPassed: %d. Warnings: %d. Failed: %d.\n", r.count(Passed), r.count(Warning), r.count(Failed))
}

// Err returns an error if any check failed. Warnings do not count.
func (r Report) Err() error {
	if i := slices.IndexFunc(r, func(c Check) bool { return c.Verdict == Failed }); i >= 0 {
		return fmt.Errorf("%s: %s", r[i].Subject, r[i].Text)
	}
	return nil
}

func (r Report) count(verdict Verdict) (n int) {
	for _, c := range r {
		if c.Verdict == verdict {
			n++
		}
	}
	return n
}

type checker struct {
	Config
	subject string
	report  Report
}

func (c *checker) pass(text string) { c.report = append(c.report, Check{c.subject, Passed, text, ""}) }
func (c *checker) warn(text, fix string) {
	c.report = append(c.report, Check{c.subject, Warning, text, fix})
}
func (c *checker) fail(text, fix string) {
	c.report = append(c.report, Check{c.subject, Failed, text, fix})
}

// checkClock compares a server's clock with this host's.
func (c *checker) checkClock(read func() (time.Time, error)) {
	asked := time.Now()
	theirs, err := read()
	uncertainty := time.Since(asked) / 2
	offset := theirs.Sub(asked.Add(uncertainty)).Round(time.Millisecond)
	switch {
	case err != nil:
		c.warn("Its clock cannot be read: "+err.Error(), "Check by hand that this server and every instance keep time by NTP.")
	case offset.Abs()-uncertainty > maxClockOffset:
		c.warn(fmt.Sprintf("Its clock is %s from this host's. Timed sales, and TTLs after a failover, can be off by as much.", offset),
			"Keep time by NTP on both hosts: timedatectl set-ntp true")
	default:
		c.pass(fmt.Sprintf("Its clock is %s from this host's.", offset))
	}
}

// atLeast reports whether a version such as "10.11.6-MariaDB" is major.minor or later.
func atLeast(version string, major, minor int) bool {
	var got [2]int
	_, _ = fmt.Sscanf(version, "%d.%d", &got[0], &got[1]) // what cannot be read counts as 0.0
	return slices.Compare(got[:], []int{major, minor}) >= 0
}
