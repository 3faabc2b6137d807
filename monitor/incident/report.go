package incident

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shelflife/shelflife/internal/i18n"
)

// Report is what a source saw. Only Kind is required.
type Report struct {
	Kind Kind
	// Scope tells conditions of one kind apart, such as by Redis node.
	Scope string
	// Prefix tells events of one kind apart. Empty means Config.Prefix.
	Prefix string
	// Count is how many events the report stands for. Zero means one.
	Count int64
	// Age is how long ago the first event was, or the condition began.
	Age time.Duration
	Evidence
}

// Evidence is what is known of some trouble, beyond its kind, size and time.
type Evidence struct {
	// Keys is a sample of the Redis keys concerned.
	Keys    []string `gorm:"column:sample_keys;serializer:json"`
	Callers []Caller `gorm:"serializer:json"`
	// Detail is one sentence on what exactly was seen.
	Detail i18n.Phrase `gorm:"serializer:json"`
	// Fix is a command that ends the trouble, ready to paste.
	Fix string
	// BatchID is the batch whose promise was broken.
	BatchID int64
	// HealsBy is when the damage will have expired, on the database's clock.
	HealsBy time.Time `gorm:"serializer:json"` // MySQL has no zero time
}

// Caller is a Redis client.
type Caller struct {
	// Known is set when Redis itself named the client. Any other is a suspect.
	Known   bool   `json:"known"`
	Addr    string `json:"addr,omitempty"`
	User    string `json:"user,omitempty"`
	Name    string `json:"name,omitempty"`
	Command string `json:"command,omitempty"`
}

// String describes the caller in the terms of CLIENT LIST.
func (c Caller) String() string {
	var fields []string
	for _, field := range [][2]string{{"addr", c.Addr}, {"user", c.User}, {"name", c.Name}, {"cmd", c.Command}} {
		if field[1] != "" {
			fields = append(fields, field[0]+"="+field[1])
		}
	}
	return strings.Join(fields, " ")
}

// What an incident keeps, however large the burst.
const (
	MaxKeys      = 100
	maxCallers   = 10
	maxTextBytes = 200
)

// add merges in later evidence.
func (e *Evidence) add(later Evidence) {
	for _, key := range later.Keys {
		if len(e.Keys) < MaxKeys && !slices.Contains(e.Keys, key) {
			e.Keys = append(slices.Clip(e.Keys), key)
		}
	}
	for _, caller := range later.Callers {
		e.addCaller(caller)
	}
	if later.Detail.Text != "" {
		e.Detail, e.Fix = later.Detail, later.Fix // a new cause makes the old one's fix obsolete
	}
	if later.HealsBy.After(e.HealsBy) {
		e.HealsBy = later.HealsBy
	}
	e.Fix = cmp.Or(later.Fix, e.Fix)
	e.BatchID = cmp.Or(later.BatchID, e.BatchID)
}

// addCaller keeps known callers first, and lists each connection once.
func (e *Evidence) addCaller(caller Caller) {
	callers := slices.Clone(e.Callers)
	same := slices.IndexFunc(callers, func(c Caller) bool {
		return c.Addr == caller.Addr && (c.Addr != "" || c.Name == caller.Name)
	})
	if same >= 0 {
		if callers[same].Known || !caller.Known {
			return
		}
		caller.User, caller.Name = cmp.Or(caller.User, callers[same].User), cmp.Or(caller.Name, callers[same].Name)
		callers = slices.Delete(callers, same, same+1)
	}
	at := len(callers)
	if caller.Known {
		at = 0
	}
	callers = slices.Insert(callers, at, caller)
	e.Callers = callers[:min(len(callers), maxCallers)]
}

// sanitized returns a copy that is bounded and printable. Keys and client names
// can hold any bytes.
func (e Evidence) sanitized() Evidence {
	e.Keys = printableAll(e.Keys[:min(len(e.Keys), MaxKeys)])
	e.Detail.Args = printableAll(e.Detail.Args)
	e.Callers = slices.Clone(e.Callers)
	for i, c := range e.Callers {
		e.Callers[i] = Caller{c.Known, printable(c.Addr), printable(c.User), printable(c.Name), printable(c.Command)}
	}
	var clean Evidence
	clean.add(e)
	return clean
}

func printableAll(texts []string) []string {
	var all []string
	for _, text := range texts {
		all = append(all, printable(text))
	}
	return all
}

// printable spells out line breaks, direction marks and stray bytes.
func printable(text string) string {
	quoted := strconv.QuoteToGraphic(text)
	text = strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
	if len(text) > maxTextBytes {
		return strings.ToValidUTF8(text[:maxTextBytes], "") + "…"
	}
	return text
}
