package watch

import "testing"

// The race: the class of "set" is switched off after a probe has written its
// canary, and the owner's SETEX comes before that probe's PING is answered.
func TestALoneExpireIsNotJudgedByTheProbeInWhichItCame(t *testing.T) {
	t.Parallel()
	p := newPairs()
	p.expire(candidate{key: "k"})
	for probe, want := range []int{0, 1, 0} {
		if got := p.unmatched(); len(got) != want {
			t.Errorf("probe %d finds %v", probe, got)
		}
	}
}
