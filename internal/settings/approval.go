package settings

import (
	"cmp"

	"gorm.io/gorm"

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

// storeApprovalFlag records an instance's --approval for the commands, which have no
// such flag. Otherwise the import command would skip approval until settings are saved.
func storeApprovalFlag(tx *gorm.DB, flag Approval) error {
	flag = cmp.Or(flag, ApprovalOff)
	if stored, err := approvalFlag(tx); err != nil || stored == flag {
		return err
	}
	return tx.Exec("UPDATE shelflife_installation SET approval_flag = ?", flag).Error
}

func approvalFlag(tx *gorm.DB) (flag Approval, err error) {
	err = tx.Raw("SELECT approval_flag FROM shelflife_installation").Scan(&flag).Error
	return flag, err
}
