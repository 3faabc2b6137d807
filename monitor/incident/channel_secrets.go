package incident

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/seal"
	"github.com/shelflife/shelflife/monitor/notify"
)

// CauseNoKey is the cause of a failed delivery whose sender could not decrypt
// the channel's address.
const CauseNoKey notify.Cause = "no_key"

var errNoKey = &notify.Error{Cause: CauseNoKey, Reason: "the address is encrypted with a --secret-key that this instance does not have"}

// secretKeys encrypt channels' URLs and secrets in the database. Either may be nil.
type secretKeys struct {
	// current encrypts, and old only decrypts.
	current, old *seal.Key
}

// UseKeys makes the Store encrypt channels' URLs and secrets with current, and
// also read those encrypted with old. Either may be empty. Call it before NewDesk.
func (s *Store) UseKeys(current, old string) {
	if current != "" {
		s.keys.current = seal.NewKey(current)
	}
	if old != "" {
		s.keys.old = seal.NewKey(old)
	}
}

func (k secretKeys) encrypt(target notify.Target) notify.Target {
	if k.current != nil {
		target.URL, target.Secret = k.current.Seal(target.URL), k.current.Seal(target.Secret)
	}
	return target
}

// decrypt tells an encrypted target by its URL, since a secret may be any text.
// If no key fits, it returns the target with neither.
func (k secretKeys) decrypt(target notify.Target) (notify.Target, error) {
	if !seal.IsSealed(target.URL) {
		return target, nil
	}
	url, secret := target.URL, target.Secret
	for _, key := range []*seal.Key{k.current, k.old} {
		var urlErr, secretErr error
		target.URL, urlErr = key.Open(url)
		target.Secret, secretErr = key.Open(secret)
		if errors.Join(urlErr, secretErr) == nil {
			return target, nil
		}
	}
	target.URL, target.Secret = "", ""
	return target, errNoKey
}

// reencrypt returns the target as the current key would store it, if it can be
// read and is stored otherwise.
func (k secretKeys) reencrypt(stored notify.Target) (next notify.Target, changed bool) {
	if _, err := k.current.Open(stored.URL); err == nil {
		return stored, false
	}
	plain, err := k.decrypt(stored)
	if err != nil {
		return stored, false
	}
	next = k.encrypt(plain)
	return next, next != stored
}

// EncryptSecrets brings stored channels under the current key, or decrypts them
// if there is only an old one. It acts only on the instance that sends the
// messages, so a sender that lacks the key keeps channels that it can read.
func (d *Desk) EncryptSecrets(ctx context.Context) error {
	backend, ok := d.backend.(*databaseBackend)
	if !ok || !backend.hasLease.Load() {
		return nil
	}
	return backend.store.reencrypt(ctx)
}

func (s *Store) reencrypt(ctx context.Context) error {
	var channels []Channel
	if err := s.db.WithContext(ctx).Find(&channels).Error; err != nil {
		return err
	}
	for _, channel := range channels {
		next, changed := s.keys.reencrypt(channel.Target)
		if !changed {
			continue
		}
		err := s.write(ctx, func(tx *gorm.DB) error {
			// An edit since the read wins. The next call sees to it.
			return tx.Model(&channel).Where("target_url = ? AND target_secret = ?", channel.Target.URL, channel.Target.Secret).
				Updates(map[string]any{"target_url": next.URL, "target_secret": next.Secret}).Error
		})
		if err != nil {
			return err
		}
	}
	return nil
}
