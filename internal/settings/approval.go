package settings

import (
	"cmp"

	"github.com/shelflife/shelflife/internal/problem"
)

// FieldApproval is the name of Settings.Approval.
const FieldApproval = "approval"

// Approval says which batches wait for a second person.
type Approval string

// The choices.
const (
	ApprovalOff     Approval = "off"
	ApprovalGuarded Approval = "guarded" // those that trip a guard
	ApprovalAll     Approval = "all"
)

func (a Approval) validate() error {
	switch cmp.Or(a, ApprovalOff) {
	case ApprovalOff, ApprovalGuarded, ApprovalAll:
		return nil
	}
	return problem.Invalid(CodeInvalid, "Must be off, guarded or all.").On(FieldApproval)
}
