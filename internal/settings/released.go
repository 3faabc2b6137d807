package settings

import (
	"context"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/internal/database"
)

// Instances with the same lifetimes share a record. This release marks its
// renewals by copying used_until to marked_until, which the first release does
// not. Before it overwrites an unmarked renewal, it saves that in unmarked_until.
const unmarkedUntil = "CASE WHEN used_until = marked_until THEN unmarked_until ELSE used_until END"

// renewal starts with the column that needs the others' old values, since MySQL assigns in order.
func renewal() clause.Set {
	return append(clause.Set{{Column: clause.Column{Name: "unmarked_until"}, Value: gorm.Expr(unmarkedUntil)}},
		clause.AssignmentColumns([]string{"used_until", "needed_until", "marked_until"})...)
}

// FirstReleaseRunning reports whether an instance of the first release has been
// running in the last 20 seconds.
func FirstReleaseRunning(ctx context.Context, db *database.DB) (bool, error) {
	var records int64
	err := db.WithContext(ctx).Model(&lifetimeRecord{}).Where(unmarkedUntil+" > ?", db.Now()).Count(&records).Error
	return records > 0, err
}

// FirstReleaseCached reports whether Redis may still hold an entry that an
// instance of the first release filled from this database.
func FirstReleaseCached(ctx context.Context, db *database.DB) (bool, error) {
	now := db.Now()
	records, err := neededRecords(ctx, db, now)
	return slices.ContainsFunc(records, func(r lifetimeRecord) bool {
		if r.MarkedUntil == nil || !r.MarkedUntil.Equal(r.UsedUntil) {
			return true
		}
		return r.UnmarkedUntil != nil && now.Before(r.UnmarkedUntil.Add(r.LongestTTL))
	}), err
}
