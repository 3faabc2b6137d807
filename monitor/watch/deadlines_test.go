package watch

import (
	"testing"
	"time"
)

// The race: a key is written, expires, and is written again for an hour. The
// watcher reads that hour before it has handled the first life's "expired".
func TestATTLCountsOnlyOnceNoEventCanOvertakeIt(t *testing.T) {
	t.Parallel()
	d, inAnHour := newDeadlines(), time.Now().Add(time.Hour)
	for _, key := range []string{"overtaken", "steady"} {
		d.written(key, time.Time{})
		d.measured[key] = inAnHour
	}

	if got := d.remove("overtaken"); !got.IsZero() {
		t.Errorf("the first life got the second's deadline, %s", got)
	}
	d.confirm()
	if got := d.remove("overtaken"); !got.IsZero() {
		t.Errorf("a key that has gone still has a deadline, %s", got)
	}
	if got := d.remove("steady"); !got.Equal(inAnHour) {
		t.Errorf("got %s, want %s", got, inAnHour)
	}
}

func TestDeadlinesAreCapped(t *testing.T) {
	t.Parallel()
	d := newDeadlines()
	for hash := range uint64(maxDeadlines) {
		d.due[hash] = time.Nanosecond
	}
	inAnHour := time.Now().Add(time.Hour)
	if d.written("one too many", inAnHour); len(d.due) != maxDeadlines {
		t.Errorf("it holds %d", len(d.due))
	}

	d.swept = time.Time{}
	d.confirm()
	if d.written("after the sweep", inAnHour); len(d.due) != 1 {
		t.Errorf("it holds %d once the rest have passed", len(d.due))
	}
}
