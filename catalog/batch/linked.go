package batch

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"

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
// It compares values, since a client may escape or order them in its own way.
func (l Linked) changedKeys(before, after string) (keys []string) {
	if len(l.AttributeKeys) == 0 {
		return nil
	}
	was, is := decodeAttributes(before), decodeAttributes(after)
	for _, key := range l.AttributeKeys {
		if !reflect.DeepEqual(was[key], is[key]) {
			keys = append(keys, key)
		}
	}
	return keys
}

func decodeAttributes(text string) (object map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&object) // a new product has no text, and so no attributes
	return object
}
