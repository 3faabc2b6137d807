package incident

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/monitor/notify"
)

const maxChannels = 50

// ListedChannel is a Channel with its URL and secret taken out. It is the only
// form in which a saved channel leaves this package.
type ListedChannel struct {
	Channel
	Host      string
	HasSecret bool
	// Latest is the last attempt to send, if there was any.
	Latest *Delivery
}

// Channels returns every channel, by name.
func (s *Store) Channels(ctx context.Context) ([]ListedChannel, error) {
	var channels []Channel
	if err := s.db.WithContext(ctx).Order("name").Find(&channels).Error; err != nil {
		return nil, err
	}
	listed := make([]ListedChannel, len(channels))
	for i, channel := range channels {
		listed[i] = ListedChannel{Channel: channel, Host: channel.Target.Host(), HasSecret: channel.Target.Secret != ""}
		listed[i].Target = notify.Target{Kind: channel.Target.Kind, From: channel.Target.From, To: channel.Target.To}
		latest, err := s.Deliveries(ctx, DeliveryFilter{ChannelID: channel.ID, Limit: 1})
		if err != nil {
			return nil, err
		}
		if len(latest) > 0 {
			listed[i].Latest = &latest[0]
		}
	}
	return listed, nil
}

// Channel returns one channel.
func (s *Store) Channel(ctx context.Context, id int64) (ListedChannel, error) {
	channels, err := s.Channels(ctx)
	if i := slices.IndexFunc(channels, func(c ListedChannel) bool { return c.ID == id }); i >= 0 {
		return channels[i], nil
	}
	return ListedChannel{}, cmp.Or(err, errNoSuchChannel())
}

// AddChannel saves a new channel and returns its id.
func (s *Store) AddChannel(ctx context.Context, channel Channel, actor string) (int64, error) {
	if err := channel.validate(); err != nil {
		return 0, err
	}
	err := s.write(ctx, func(tx *gorm.DB) error {
		var count int64
		if err := tx.Model(&Channel{}).Count(&count).Error; err != nil {
			return err
		}
		if count >= maxChannels {
			return problem.Conflict("too_many_channels", "There are 50 channels already. Remove one first.")
		}
		channel.ID, channel.Since = 0, s.db.Now()
		return auditChannel(tx, tx.Create(&channel), channel, actor, "Added the channel %s (%s)")
	})
	return channel.ID, err
}

// UpdateChannel changes a channel, but not its kind. An empty URL keeps the
// saved one, and an empty secret then does too. A new URL never inherits the
// old secret, which would hand that to whoever runs the new address.
func (s *Store) UpdateChannel(ctx context.Context, channel Channel, actor string) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		saved, err := getChannel(tx, channel.ID)
		if err != nil {
			return err
		}
		channel.Target.Kind, channel.Since = saved.Target.Kind, saved.Since
		if channel.Target.URL == "" {
			channel.Target.URL, channel.Target.Secret = saved.Target.URL, cmp.Or(channel.Target.Secret, saved.Target.Secret)
		}
		if saved.Paused {
			channel.Since = s.db.Now()
		}
		if err := channel.validate(); err != nil {
			return err
		}
		return auditChannel(tx, tx.Select("*").Updates(&channel), channel, actor, "Changed the channel %s (%s)")
	})
}

// RemoveChannel removes a channel and its delivery log.
func (s *Store) RemoveChannel(ctx context.Context, id int64, actor string) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		channel, err := getChannel(tx, id)
		if err != nil {
			return err
		}
		if err := tx.Where("channel_id = ?", id).Delete(&Delivery{}).Error; err != nil {
			return err
		}
		return auditChannel(tx, tx.Delete(&channel), channel, actor, "Removed the channel %s (%s)")
	})
}

// auditChannel records a change to a channel, if the statement that made it succeeded.
func auditChannel(tx, change *gorm.DB, channel Channel, actor string, what i18n.Text) error {
	if errors.Is(change.Error, gorm.ErrDuplicatedKey) {
		return problem.Conflict("channel_name_taken", "Another channel has this name.").On("name")
	}
	if change.Error != nil {
		return change.Error
	}
	return audit.Record(tx, audit.Entry{
		Actor: actor, Area: audit.Channels, Subject: channel.Name,
		What: i18n.Say(what, channel.Name, string(channel.Target.Kind)+", "+channel.Target.Host()),
	})
}

func getChannel(tx *gorm.DB, id int64) (Channel, error) {
	var channel Channel
	err := tx.Take(&channel, "id = ?", id).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = errNoSuchChannel()
	}
	return channel, err
}

func errNoSuchChannel() error {
	return problem.NotFound("channel_not_found", "There is no such channel.")
}
