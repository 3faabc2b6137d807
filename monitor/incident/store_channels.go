package incident

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"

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
	// Unreadable is set if the URL is encrypted with a key that the Store lacks.
	Unreadable bool
	// Latest is the last attempt to send, if there was any.
	Latest *Delivery
	// Fingerprint changes with anything that the channel's form shows.
	Fingerprint string
}

// Channels returns every channel, by name.
func (s *Store) Channels(ctx context.Context) ([]ListedChannel, error) {
	var channels []Channel
	if err := s.db.WithContext(ctx).Order("name").Find(&channels).Error; err != nil {
		return nil, err
	}
	listed := make([]ListedChannel, len(channels))
	for i, channel := range channels {
		target, err := s.keys.decrypt(channel.Target)
		listed[i] = ListedChannel{Channel: channel, Host: target.Host(), HasSecret: target.Secret != "", Unreadable: err != nil}
		listed[i].Fingerprint = channel.fingerprint(target.Host())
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
	var err error
	if channel.EventCursor, err = s.firstCursor(ctx, channel); err != nil {
		return 0, err
	}
	err = s.write(ctx, func(tx *gorm.DB) error {
		var count int64
		if err := tx.Model(&Channel{}).Count(&count).Error; err != nil {
			return err
		}
		if count >= maxChannels {
			return problem.Conflict("too_many_channels", "There are 50 channels already. Remove one first.")
		}
		row := channel
		row.ID, row.Since, row.Target = 0, s.db.Now(), s.keys.encrypt(channel.Target)
		if err := tx.Create(&row).Error; err != nil {
			return explainNameTaken(err)
		}
		channel.ID = row.ID
		without := channel
		without.Events = ""
		return auditChannel(tx, actor, channel, append([]i18n.Phrase{channel.added()}, channel.changesSince(without)...)...)
	})
	return channel.ID, err
}

// UpdateChannel changes a channel, but not its kind. An empty URL keeps the
// saved one, and an empty secret then does too.
func (s *Store) UpdateChannel(ctx context.Context, channel Channel, actor string) error {
	return s.UpdateChannelFrom(ctx, channel, "", actor)
}

// CodeChannelStale refuses a change to a channel that someone else has changed since.
const CodeChannelStale = "channel_stale"

// UpdateChannelFrom is UpdateChannel for a channel that still has the given
// Fingerprint, unless that is empty.
func (s *Store) UpdateChannelFrom(ctx context.Context, channel Channel, fingerprint, actor string) (err error) {
	if channel.EventCursor, err = s.firstCursor(ctx, channel); err != nil {
		return err
	}
	return s.write(ctx, func(tx *gorm.DB) error {
		saved, err := s.openChannel(tx, channel.ID)
		if err != nil {
			return err
		}
		if fingerprint != "" && fingerprint != saved.fingerprint(saved.Target.Host()) {
			return problem.Conflict(CodeChannelStale, "Someone else changed this channel after you opened this page. The audit log says how. Save again to replace their changes.")
		}
		next := channel
		next.Target, next.Since = keepSecrets(channel.Target, saved.Target), saved.Since
		if saved.Paused {
			next.Since = s.db.Now()
		}
		if saved.Events != "" && next.Events != "" {
			next.EventCursor = saved.EventCursor
		}
		if err := next.validate(); err != nil {
			return err
		}
		changes := next.changesSince(saved)
		next.Target = s.keys.encrypt(next.Target)
		if err := tx.Select("*").Updates(&next).Error; err != nil {
			return explainNameTaken(err)
		}
		return auditChannel(tx, actor, next, changes...)
	})
}

// keepSecrets fills in what a form left blank. A new URL never inherits the old
// secret, which would hand that to whoever runs the new address.
func keepSecrets(typed, saved notify.Target) notify.Target {
	typed.Kind = saved.Kind
	if typed.URL == "" {
		typed.URL, typed.Secret = saved.URL, cmp.Or(typed.Secret, saved.Secret)
	}
	return typed
}

// RemoveChannel removes a channel and its delivery log.
func (s *Store) RemoveChannel(ctx context.Context, id int64, actor string) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		channel, err := s.openChannel(tx, id)
		if err != nil {
			return err
		}
		if err := tx.Where("channel_id = ?", id).Delete(&Delivery{}).Error; err != nil {
			return err
		}
		if err := tx.Delete(&channel).Error; err != nil {
			return err
		}
		return auditChannel(tx, actor, channel, channel.removed())
	})
}

func explainNameTaken(err error) error {
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return problem.Conflict("channel_name_taken", "Another channel has this name.").On("name")
	}
	return err
}

// openChannel is getChannel decrypted. One that no key opens has no URL or
// secret, so it can only be given new ones, or be removed.
func (s *Store) openChannel(tx *gorm.DB, id int64) (Channel, error) {
	channel, err := getChannel(tx, id)
	channel.Target, _ = s.keys.decrypt(channel.Target)
	return channel, err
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
