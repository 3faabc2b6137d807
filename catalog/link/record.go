package link

import (
	"crypto/sha256"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"github.com/shelflife/shelflife/catalog"
)

// A record is what the link knows of one product's row.
type record struct {
	ProductID int64 `gorm:"primaryKey;autoIncrement:false"`
	Presence  presence
	// Agreed is what the query gave for the fields of edited_here when the two sides
	// last agreed. Anything else there was written by someone else.
	Agreed marks `gorm:"type:text"`
	// Written is what those fields were here when the table last had them, and
	// Version the latest version of the product that leaves nothing to write.
	Written marks `gorm:"type:text"`
	Version int64
	// QueuedAt and DueAt are set while the product waits to be written back.
	QueuedAt, DueAt *time.Time
	Attempts        int
}

func (record) TableName() string { return "shelflife_link_records" }

// presence is empty for a product whose row the link has never seen.
type presence string

const (
	present presence = "present"
	missing presence = "missing" // the comparison's end decides what becomes of the product
	gone    presence = "gone"
)

func (r record) isLinked() bool { return r.Presence == present || r.Presence == missing }

func (r record) clone() record {
	r.Agreed, r.Written = r.Agreed.clone(), r.Written.clone()
	return r
}

func (r record) equal(other record) bool {
	return r.Presence == other.Presence && r.Version == other.Version && r.DueAt == other.DueAt &&
		maps.Equal(r.Agreed, other.Agreed) && maps.Equal(r.Written, other.Written)
}

// follow queues the product if any of fields has changed since it was written.
func (r *record) follow(product snapshot, fields catalog.Fields, now time.Time) {
	switch {
	case fields == 0 || r.DueAt != nil:
	case r.isBehind(product, fields):
		r.QueuedAt, r.DueAt = &now, &now
	default:
		r.Version = max(r.Version, product.version)
	}
}

func (r record) isBehind(product snapshot, fields catalog.Fields) bool {
	for field := range fields.Each() {
		if written, known := r.Written[field]; known && written != product.mark(field) {
			return true
		}
	}
	return false
}

func (r *record) dequeue() { r.QueuedAt, r.DueAt, r.Attempts = nil, nil, 0 }

// marks hold a markOf for each field.
type marks map[catalog.Fields]string

// markOf stands for a text, and is short.
func markOf(text string) string {
	if len(text) < 2*sha256.Size {
		return text
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

// mark changes when a field's regular value or its value in force does.
func (s snapshot) mark(field catalog.Fields) string {
	return markOf(s.regular.Text(field) + "|" + s.inForce.Text(field))
}

func (m marks) clone() marks {
	cloned := make(marks, len(m))
	maps.Copy(cloned, m)
	return cloned
}

func (m marks) fields() catalog.Fields { return catalog.Patch(m).Fields() }

func (m marks) keepOnly(fields catalog.Fields) {
	maps.DeleteFunc(m, func(field catalog.Fields, _ string) bool { return !fields.Has(field) })
}

// Value implements driver.Valuer.
func (m marks) Value() (driver.Value, error) {
	encoded, err := json.Marshal(m)
	return string(encoded), err
}

// Scan implements sql.Scanner.
func (m *marks) Scan(stored any) error {
	return json.Unmarshal(fmt.Appendf(nil, "%s", stored), m)
}
