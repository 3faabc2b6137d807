package admin

import "github.com/shelflife/shelflife/catalog/batch"

type approvalJSON struct {
	RequestedBy string   `json:"requested_by"`
	RequestedAt *instant `json:"requested_at"`
	DecidedBy   string   `json:"decided_by,omitempty"`
	DecidedAt   *instant `json:"decided_at,omitempty"`
	Reason      string   `json:"reason,omitempty"`
}

// approvalOf is nil for a batch that was never sent for approval.
func approvalOf(b batch.Batch) *approvalJSON {
	if b.RequestedBy == "" {
		return nil
	}
	return &approvalJSON{
		RequestedBy: b.RequestedBy, RequestedAt: (*instant)(b.RequestedAt),
		DecidedBy: b.DecidedBy, DecidedAt: (*instant)(b.DecidedAt), Reason: b.Reason,
	}
}
