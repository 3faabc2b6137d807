package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/monitor/incident"
)

// SecretFlags give the key that encrypts channels' addresses and secrets.
type SecretFlags struct {
	SecretKey               string `placeholder:"KEY" help:"Encrypts the channels' addresses and secrets in the database: at least 32 random characters, the same on all instances. SHELFLIFE_SECRET_KEY_FILE names a file that holds it."`
	OldSecretKey            string `placeholder:"KEY" help:"The key that --secret-key replaces. Given alone, it decrypts the channels again."`
	IgnoreUnreadableSecrets bool   `help:"Start even if no key opens a channel, so that its address can be entered again."`
}

const minSecretKeyLength = 32

// useSecretKeys fails if a stored channel cannot be read: this instance might
// become the one that sends messages, and nobody would hear of an incident.
func useSecretKeys(ctx context.Context, life *lifecycle, flags SecretFlags, store *incident.Store) error {
	if flags.SecretKey != "" && len(flags.SecretKey) < minSecretKeyLength {
		return errors.New("--secret-key needs at least 32 characters; `openssl rand -base64 32` makes one")
	}
	store.UseKeys(flags.SecretKey, flags.OldSecretKey)
	channels, err := store.Channels(ctx)
	if err != nil {
		return fmt.Errorf("read the channels: %w", err)
	}
	for _, channel := range channels {
		switch {
		case !channel.Unreadable:
		case flags.IgnoreUnreadableSecrets:
			life.log.Error("a channel gets no messages until its address is entered again", "channel", channel.Name)
		case flags.SecretKey == "":
			return fmt.Errorf("the channel %q is encrypted, and no --secret-key was given; %s", channel.Name, ifTheKeyIsLost)
		default:
			return fmt.Errorf("the channel %q is encrypted with another key: give that as --secret-key or --old-secret-key; %s", channel.Name, ifTheKeyIsLost)
		}
	}
	return nil
}

const ifTheKeyIsLost = "if the key is lost, start with --ignore-unreadable-secrets and enter the channel's address again"

// startEncrypting repeats, because an instance without the key may still save a channel.
func startEncrypting(life *lifecycle, flags SecretFlags, desk *incident.Desk) {
	if flags.SecretKey != "" || flags.OldSecretKey != "" {
		life.repeat(loop.Loop{Name: "encrypt_secrets", Every: time.Second, Timeout: 10 * time.Second}, desk.EncryptSecrets)
	}
}
