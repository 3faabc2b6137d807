package incident

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/internal/problem"
)

// Delivery is a line of the delivery log: one message to one channel, as of
// the latest attempt to send it.
type Delivery struct {
	MessageID string `gorm:"primaryKey"`
	ChannelID int64
	// IncidentID is zero for a test.
	IncidentID int64
	News       News
	Attempts   int
	At         time.Time
	// Error is empty if the receiver accepted the message. It holds no secret.
	Error string
	// ChannelName is filled in when the log is read.
	ChannelName string `gorm:"->"`
}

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
			"attempts": gorm.Expr("attempts + ?", delivery.Attempts), "at": delivery.At, "error": delivery.Error,
		}),
	}).Create(&delivery).Error
}

// SendTest sends a test message to a saved channel at once, and logs it. A
// refusal by the receiver is in the Delivery; the error is for anything else.
func (d *Desk) SendTest(ctx context.Context, store *Store, channelID int64, actor string) (Delivery, error) {
	db, now := store.db.WithContext(ctx), store.db.Now()
	channel, err := getChannel(db, channelID)
	if err != nil {
		return Delivery{}, err
	}
	// Impatient clicks must not get a robot blocked just before it is needed.
	var recent int64
	err = db.Model(&Delivery{}).Where(&Delivery{ChannelID: channelID, News: Tested, Error: ""}, "ChannelID", "News", "Error").
		Where("at > ?", now.Add(-channel.Target.Kind.Interval())).Count(&recent).Error
	if err != nil {
		return Delivery{}, err
	}
	if recent > 0 {
		return Delivery{}, problem.TooMany("tested_just_now", "A test has only just been sent. Wait a few seconds.")
	}
	delivery, _ := d.dispatcher.attempt(ctx, channel, Tested, d.config.composeTest(channel, actor, now))
	return delivery, logDelivery(db, delivery)
}
