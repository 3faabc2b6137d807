package incident

import (
	"cmp"
	"time"
)

// timing holds a Desk's waits. All follow from Config.PollEvery.
type timing struct {
	poll time.Duration
	// groupWait delays a message, so that it has a burst's size and suspects.
	groupWait time.Duration
	// inhibitWait delays the news of a lost connection until it is known whether Redis is down.
	inhibitWait time.Duration
	// recoveryWait delays a condition's recovery, for each time that it began.
	recoveryWait time.Duration

	// fallbackAfter is how long commits must fail before the fallback lease decides.
	fallbackAfter time.Duration
	// rejoinAfter gives an outage's leader time to commit what it sent.
	rejoinAfter time.Duration
	// doubleCheckFor is how long after any failed commit the leader also needs the
	// fallback lease. Another instance may have seen a longer outage, and taken it.
	doubleCheckFor time.Duration
}

func (c Config) timing() timing {
	poll := cmp.Or(c.PollEvery, time.Second)
	return timing{
		poll: poll, groupWait: 2 * poll, inhibitWait: 10 * poll, recoveryWait: 5 * poll,
		fallbackAfter: 3 * poll, rejoinAfter: 5 * poll, doubleCheckFor: 10 * poll,
	}
}
