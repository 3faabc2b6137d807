package batch

import (
	"context"
	"slices"

	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/catalog"
)

// Linked is what the shop's own table owns. Only a batch FromLink may change it.
type Linked struct {
	Fields catalog.Fields
	// AttributeKeys are single attributes. With FieldAttributes the table owns them all.
	AttributeKeys []string `gorm:"serializer:json"`
}

type linkedRow struct {
	ID int
	Linked
}

func (linkedRow) TableName() string { return "shelflife_linked_fields" }

// SetLinked stores what the table owns, so that it binds every instance and
// command, also one that runs no link. The zero Linked releases every field.
func (s *Store) SetLinked(ctx context.Context, linked Linked) error {
	return s.db.WithContext(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&linkedRow{ID: 1, Linked: linked}).Error
}

// Linked returns what SetLinked last stored.
func (s *Store) Linked(ctx context.Context) (Linked, error) {
	var row linkedRow
	err := s.db.WithContext(ctx).Find(&row).Error
	return row.Linked, err
}

// changedKeys returns the linked attributes that differ between two objects.
func (l Linked) changedKeys(before, after string) (keys []string) {
	if len(l.AttributeKeys) == 0 {
		return nil
	}
	changes, _ := catalog.DiffAttributes(before, after)
	for _, change := range changes {
		if slices.Contains(l.AttributeKeys, change.Key) {
			keys = append(keys, change.Key)
		}
	}
	return keys
}

// OwnsKey reports whether the table owns one attribute.
func (l Linked) OwnsKey(key string) bool {
	return l.Fields.Has(catalog.FieldAttributes) || slices.Contains(l.AttributeKeys, key)
}
