package incident

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestALeaderThatWasBrieflyCutOffLeavesTimeForAnothersReceipts(t *testing.T) {
	for _, anotherSpoke := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			claim := func(context.Context, string, time.Duration) bool { return !anotherSpoke }
			leader := &sharedLedger{claim: claim, ledAtCommit: true, lastFailure: time.Now()}
			leader.leads.Store(true)
			if speaks := leader.maySpeak(t.Context()); speaks == anotherSpoke {
				t.Errorf("another spoke: %t, and the leader speaks at once: %t", anotherSpoke, speaks)
			}
			time.Sleep(waryFor + time.Second)
			if !leader.maySpeak(t.Context()) {
				t.Error("the leader stays silent")
			}
		})
	}
}
