package incident

import (
	"cmp"
	"context"

	"github.com/shelflife/shelflife/internal/problem"
)

// SendTest sends a test message to a saved channel at once, and logs it. A
// refusal by the receiver is in the Delivery; the error is for anything else.
func (d *Desk) SendTest(ctx context.Context, store *Store, channelID int64, actor string) (Delivery, error) {
	channel, err := getChannel(store.db.WithContext(ctx), channelID)
	if err != nil {
		return Delivery{}, err
	}
	return d.sendTest(ctx, store, channel, actor)
}

// SendTestBeforeSaving is SendTest for a channel as AddChannel or, if it has an
// ID, UpdateChannel would save it. It saves nothing. The test shows in the
// channel's log only if it went to the saved target.
func (d *Desk) SendTestBeforeSaving(ctx context.Context, store *Store, channel Channel, actor string) (Delivery, error) {
	if channel.ID != 0 {
		saved, err := store.openChannel(store.db.WithContext(ctx), channel.ID)
		if err != nil {
			return Delivery{}, err
		}
		if channel.Target = keepSecrets(channel.Target, saved.Target); channel.Target != saved.Target {
			channel.ID = 0
		}
	}
	channel.Name = cmp.Or(channel.Name, string(channel.Target.Kind))
	if err := channel.validate(); err != nil {
		return Delivery{}, err
	}
	return d.sendTest(ctx, store, channel, actor)
}

// sendTest logs under the channel's ID. Lines under zero are never shown, and
// serve only to limit the rate.
func (d *Desk) sendTest(ctx context.Context, store *Store, channel Channel, actor string) (Delivery, error) {
	db, now := store.db.WithContext(ctx), store.db.Now()
	// Impatient clicks must not get a robot blocked just before it is needed.
	var recent int64
	err := db.Model(&Delivery{}).Where(&Delivery{ChannelID: channel.ID, News: Tested, Error: ""}, "ChannelID", "News", "Error").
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
