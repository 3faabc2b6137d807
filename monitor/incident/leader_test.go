package incident

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestALeaderThatWasBrieflyCutOffLeavesTimeForAnotherToLogWhatItSent(t *testing.T) {
	for _, anotherSent := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			fallbackLease := func(context.Context, string, time.Duration) bool { return !anotherSent }
			leader := &databaseBackend{waits: Config{}.timing(), fallbackLease: fallbackLease, hadLeaseAtCommit: true, lastFailure: time.Now()}
			leader.hasLease.Store(true)
			if sends := leader.isLeader(t.Context()); sends == anotherSent {
				t.Errorf("another sent: %t, and the leader sends at once: %t", anotherSent, sends)
			}
			time.Sleep(leader.waits.doubleCheckFor + time.Second)
			if !leader.isLeader(t.Context()) {
				t.Error("the leader stays silent")
			}
		})
	}
}
