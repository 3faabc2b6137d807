// Package audit keeps the permanent record of who changed what.
package audit

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
)

// Area is the kind of thing that changed.
type Area string

// The areas.
const (
	Products  Area = "products" // Subject is the batch's id
	Settings  Area = "settings"
	Users     Area = "users"
	Tokens    Area = "tokens"
	Channels  Area = "channels"
	Incidents Area = "incidents" // Subject is the incident's id
)

// Entry is one change.
type Entry struct {
	ID      int64
	At      time.Time
	Actor   string
	Area    Area
	Subject string
	What    i18n.Phrase `gorm:"serializer:json"`
}

type auditEntry struct {
	Entry
	// Words is what Search matches. It is in lower case, because the two
	// databases disagree on case beyond ASCII.
	Words string
}

// Record adds an entry in tx, so that it commits with the change or not at all.
// It sets ID and At itself.
func Record(tx *gorm.DB, entry Entry) error {
	entry.ID, entry.At = 0, tx.NowFunc()
	words := strings.ToLower(entry.Actor + "\n" + entry.Subject + "\n" + entry.What.String())
	return tx.Create(&auditEntry{Entry: entry, Words: words}).Error
}

// Query picks entries. Its zero fields match everything.
type Query struct {
	Area Area
	// Text matches the actor, the subject or the description.
	Text string
	// OrBatches are batches that count as matching Text, such as those that
	// changed a product of that SKU.
	OrBatches []string
	// Before continues a listing from the entry with this id.
	Before int64
	Limit  int
}

// Search returns the entries that match, newest first.
func Search(ctx context.Context, db *database.DB, query Query) ([]Entry, error) {
	tx := db.WithContext(ctx).Model(&auditEntry{}).Order("id DESC").Limit(query.Limit)
	if query.Area != "" {
		tx = tx.Where("area = ?", query.Area)
	}
	if query.Text != "" {
		tx = tx.Where("? OR (area = ? AND subject IN ?)",
			database.Contains("words", strings.ToLower(query.Text)), Products, query.OrBatches)
	}
	if query.Before > 0 {
		tx = tx.Where("id < ?", query.Before)
	}
	var entries []Entry
	err := tx.Find(&entries).Error
	return entries, err
}
