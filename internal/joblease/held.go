package joblease

import (
	"context"

	"github.com/shelflife/shelflife/internal/database"
)

// IsHeld reports whether any instance holds the named lease.
func IsHeld(ctx context.Context, db *database.DB, name string) (bool, error) {
	var holders int64
	err := db.WithContext(ctx).Model(&jobLease{}).Where("name = ? AND expires_at > ?", name, db.Now()).Count(&holders).Error
	return holders > 0, err
}
