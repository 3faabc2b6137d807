package incident

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/monitor/notify"
)

// Delivery is a line of the delivery log: one message to one channel, as of
// the latest attempt to send it.
type Delivery struct {
	MessageID string `gorm:"primaryKey"`
	ChannelID int64
	// IncidentID is zero for a test, and for an event, whose News is its EventType.
	IncidentID int64
	News       News
	Attempts   int
	At         time.Time
	// Error is empty if the receiver accepted the message. It holds no secret.
	Error string
	// Cause classifies Error. The first release left it empty.
	Cause notify.Cause
	// Refused names the recipients who did not get an e-mail that others did.
	Refused string
	// ChannelName is filled in when the log is read.
	ChannelName string `gorm:"->"`
}

// maxRefusedLength is the width of Refused's column, in characters.
const maxRefusedLength = 2000

// DeliveryFilter picks lines of the delivery log. A zero id matches all.
type DeliveryFilter struct {
	ChannelID, IncidentID int64
	Limit                 int
}

// Deliveries returns the lines that match, latest first.
func (s *Store) Deliveries(ctx context.Context, filter DeliveryFilter) ([]Delivery, error) {
	var deliveries []Delivery
	err := s.db.WithContext(ctx).
		Select("shelflife_deliveries.*, channel.name AS channel_name").
		Joins("JOIN shelflife_channels channel ON channel.id = channel_id").
		Where(&Delivery{ChannelID: filter.ChannelID, IncidentID: filter.IncidentID}).
		Order("at DESC").Limit(filter.Limit).Find(&deliveries).Error
	return deliveries, err
}

// PruneDeliveries deletes the lines from before a time.
func (s *Store) PruneDeliveries(ctx context.Context, before time.Time) error {
	return s.db.WithContext(ctx).Where("at < ?", before).Delete(&Delivery{}).Error
}

func logDelivery(tx *gorm.DB, delivery Delivery) error {
	return tx.Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "message_id"}},
		DoUpdates: clause.Assignments(map[string]any{
			"attempts": gorm.Expr("attempts + ?", delivery.Attempts), "at": delivery.At,
			"error": delivery.Error, "cause": delivery.Cause, "refused": delivery.Refused,
		}),
	}).Create(&delivery).Error
}
