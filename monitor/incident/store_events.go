package incident

import (
	"context"
	"errors"

	"gorm.io/gorm"
)

// UseEvents lets channels ask for the events of source. Call it before NewDesk.
func (s *Store) UseEvents(source EventSource) { s.events = source }

// firstCursor returns where a channel's events begin, if it asks for them now.
func (s *Store) firstCursor(ctx context.Context, channel Channel) (string, error) {
	switch {
	case channel.Events == "":
		return "", nil
	case s.events == nil:
		return "", errors.New("the store has no source of events")
	}
	return s.events.Head(ctx)
}

func (s *Store) channelsBehind(ctx context.Context) ([]Channel, error) {
	head, err := s.events.Head(ctx)
	if err != nil {
		return nil, err
	}
	var channels []Channel
	err = s.db.WithContext(ctx).Where("events <> '' AND NOT paused AND event_cursor <> ?", head).Find(&channels).Error
	return channels, err
}

// pendingEvents returns a channel as it is now, and the next events after its cursor.
func (s *Store) pendingEvents(ctx context.Context, channelID int64) (Channel, []Event, error) {
	ctx, cancel := context.WithTimeout(ctx, eventQueryTimeout)
	defer cancel()
	var channel Channel
	err := s.db.WithContext(ctx).Find(&channel, channelID).Error
	if err != nil || channel.Events == "" || channel.Paused {
		return channel, nil, err
	}
	events, err := s.events.After(ctx, channel.EventCursor, eventsPerRead)
	return channel, events, err
}

// recordEvent stores a channel's cursor, and the attempt to send if there was
// one. It reports whether the sender may go on with the channel as it has it.
func (s *Store) recordEvent(ctx context.Context, channel Channel, cursor string, attempt *Delivery) (unchanged bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, eventQueryTimeout)
	defer cancel()
	err = s.write(ctx, func(tx *gorm.DB) error {
		var saved Channel
		if err := tx.Find(&saved, channel.ID).Error; err != nil || saved.EventCursor != channel.EventCursor {
			return err // it is gone, or another sender is ahead
		}
		unchanged = saved.Target == channel.Target && saved.Events == channel.Events && !saved.Paused
		if attempt != nil {
			if err := logDelivery(tx, *attempt); err != nil {
				return err
			}
		}
		return tx.Model(&saved).Update("event_cursor", cursor).Error
	})
	return unchanged && err == nil, err
}
