package settings

import (
	"cmp"

	"gorm.io/gorm"
)

// commandFlags are the flags that an instance leaves for commands, which have none
// of their own. Otherwise an import would skip approval and the prior price
// until settings are saved.
type commandFlags struct {
	Approval       Approval `gorm:"column:approval_flag"`
	GuardPercent   int      `gorm:"column:guard_percent_flag"`
	PriorPriceDays int      `gorm:"column:prior_price_days_flag"`
}

func storeCommandFlags(tx *gorm.DB, s Settings) error {
	flags := commandFlags{cmp.Or(s.Approval, ApprovalOff), s.GuardPercent, s.PriorPriceDays}
	if stored, err := readCommandFlags(tx); err != nil || stored == flags {
		return err
	}
	return tx.Exec("UPDATE shelflife_installation SET approval_flag = ?, guard_percent_flag = ?, prior_price_days_flag = ?",
		flags.Approval, flags.GuardPercent, flags.PriorPriceDays).Error
}

func readCommandFlags(tx *gorm.DB) (flags commandFlags, err error) {
	err = tx.Raw("SELECT approval_flag, guard_percent_flag, prior_price_days_flag FROM shelflife_installation").Scan(&flags).Error
	return flags, err
}

// over returns s with the flags. The guard counts only where it decides what needs
// approval: without that, commands keep the default, as in the first release.
func (f commandFlags) over(s Settings) Settings {
	s.Approval, s.PriorPriceDays = f.Approval, f.PriorPriceDays
	if f.Approval != ApprovalOff {
		s.GuardPercent = f.GuardPercent
	}
	return s
}
