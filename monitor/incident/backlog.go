package incident

import (
	"slices"
	"time"
)

// An observation is what one instance saw of one group, from first to last.
type observation struct {
	group
	prefix      string
	seq         int64
	first, last time.Time
	// count is zero when the observation only names callers.
	count int64
	// firing is set on a condition that had not ended at last.
	firing   bool
	evidence Evidence
}

// A sendResult is the outcome of one attempt to send a message.
type sendResult struct {
	// The group and firstAt find the incident, which may have no id yet.
	group
	firstAt      time.Time
	notification notification
	delivery     Delivery
}

// maxBacklog bounds each list of a backlog. A burst takes one observation however
// long it lasts, so this is enough for days without a database.
const maxBacklog = 5000

// A backlog is what an instance has yet to commit.
type backlog struct {
	observations []observation
	results      []sendResult
}

func (b *backlog) empty() bool { return len(b.observations) == 0 && len(b.results) == 0 }

// addObservation merges o into the latest observation of its group, if both
// belong to one burst of events or one period of a condition.
func (b *backlog) addObservation(o observation) {
	for i, earlier := range slices.Backward(b.observations) {
		if earlier.group != o.group {
			continue
		}
		switch {
		case earlier.seq == o.seq:
			b.observations[i] = o
			return
		case !o.kind.IsCondition() && o.first.Sub(earlier.last) <= Quiet && (earlier.count > 0 || o.count == 0):
			earlier.evidence.add(o.evidence)
			if o.count > 0 {
				earlier.count, earlier.last = earlier.count+o.count, o.last
			}
			b.observations[i] = earlier
			return
		}
		break
	}
	b.observations = append(b.observations[max(0, len(b.observations)+1-maxBacklog):], o)
}

// addResult merges r with any earlier attempts at the same message.
func (b *backlog) addResult(r sendResult) {
	same := slices.IndexFunc(b.results, func(earlier sendResult) bool {
		return earlier.delivery.MessageID == r.delivery.MessageID
	})
	if same >= 0 {
		r.delivery.Attempts += b.results[same].delivery.Attempts
		b.results = slices.Delete(b.results, same, same+1)
	}
	b.results = append(b.results[max(0, len(b.results)+1-maxBacklog):], r)
}

// then returns a new backlog: b, followed by later.
func (b *backlog) then(later backlog) backlog {
	both := backlog{observations: slices.Clone(b.observations), results: slices.Clone(b.results)}
	for _, o := range later.observations {
		both.addObservation(o)
	}
	for _, r := range later.results {
		both.addResult(r)
	}
	return both
}
