package incident

import "time"

// Summary is an incident as programs get it, from the admin API and webhooks.
type Summary struct {
	// ID is zero for an incident that could not be stored yet.
	ID       int64    `json:"id"`
	Kind     Kind     `json:"kind"`
	Scope    string   `json:"scope,omitempty"`
	Prefix   string   `json:"prefix,omitempty"`
	Severity Severity `json:"severity"`
	State    State    `json:"state"`
	Count    int64    `json:"count"`
	Keys     []string `json:"keys"`
	// Caller is the likeliest of Callers, or nil.
	Caller     *Caller    `json:"caller"`
	Callers    []Caller   `json:"callers"`
	Detail     string     `json:"detail,omitempty"`
	Fix        string     `json:"fix,omitempty"`
	BatchID    int64      `json:"batch_id,omitempty"`
	FirstAt    time.Time  `json:"first_at"`
	LastAt     time.Time  `json:"last_at"`
	HealsBy    time.Time  `json:"heals_by,omitzero"`
	ResolvedAt *time.Time `json:"resolved_at,omitempty"`
}

// Summary returns the incident as programs get it.
func (i Incident) Summary() Summary {
	summary := Summary{
		ID: i.ID, Kind: i.Kind, Scope: i.Scope, Prefix: i.Prefix, Severity: i.Severity(), State: i.State(), Count: i.Count,
		Keys: append([]string{}, i.Keys...), Callers: append([]Caller{}, i.Callers...),
		Detail: i.Detail.String(), Fix: i.Fix, BatchID: i.BatchID,
		FirstAt: i.FirstAt, LastAt: i.LastAt, HealsBy: i.HealsBy, ResolvedAt: i.ResolvedAt,
	}
	if len(i.Callers) > 0 {
		summary.Caller = &summary.Callers[0]
	}
	return summary
}
