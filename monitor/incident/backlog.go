package incident

import (
	"slices"
	"time"
)

// A note is what one instance heard of one group, between two times.
type note struct {
	group
	seq         int64
	first, last time.Time
	// count is zero when the note only names callers.
	count int64
	// holds is set on a condition that had not ended at last.
	holds    bool
	evidence Evidence
}

// A receipt is the outcome of one attempt to send a message.
type receipt struct {
	// The group and firstAt find the incident, which may have no id yet.
	group
	firstAt  time.Time
	told     told
	delivery Delivery
}

// maxBacklog bounds notes, and receipts. A burst takes one note however long
// it lasts, so this is days of trouble without a database.
const maxBacklog = 5000

// A backlog is what an instance has yet to commit.
type backlog struct {
	notes    []note
	receipts []receipt
}

func (b *backlog) empty() bool { return len(b.notes) == 0 && len(b.receipts) == 0 }

// addNote merges n into the latest note of its group, if that is the same
// burst of events or the same spell of a condition.
func (b *backlog) addNote(n note) {
	for i, earlier := range slices.Backward(b.notes) {
		if earlier.group != n.group {
			continue
		}
		switch {
		case earlier.seq == n.seq:
			b.notes[i] = n
			return
		case !n.kind.IsCondition() && n.first.Sub(earlier.last) <= Quiet && (earlier.count > 0 || n.count == 0):
			earlier.evidence.add(n.evidence)
			if n.count > 0 {
				earlier.count, earlier.last = earlier.count+n.count, n.last
			}
			b.notes[i] = earlier
			return
		}
		break
	}
	b.notes = append(b.notes[max(0, len(b.notes)+1-maxBacklog):], n)
}

// addReceipt merges r with any earlier attempts at the same message.
func (b *backlog) addReceipt(r receipt) {
	same := slices.IndexFunc(b.receipts, func(earlier receipt) bool {
		return earlier.delivery.MessageID == r.delivery.MessageID
	})
	if same >= 0 {
		r.delivery.Attempts += b.receipts[same].delivery.Attempts
		b.receipts = slices.Delete(b.receipts, same, same+1)
	}
	b.receipts = append(b.receipts[max(0, len(b.receipts)+1-maxBacklog):], r)
}

// then returns a new backlog: b, followed by later.
func (b *backlog) then(later backlog) backlog {
	both := backlog{notes: slices.Clone(b.notes), receipts: slices.Clone(b.receipts)}
	for _, n := range later.notes {
		both.addNote(n)
	}
	for _, r := range later.receipts {
		both.addReceipt(r)
	}
	return both
}
