package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/shelflife/shelflife/cmd/internal/app"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

const (
	firstSecretKey  = "the first key, which has enough characters"
	secondSecretKey = "the second key, which has enough characters"
)

// awaitReadableWith waits until a store with only key can read every channel.
func awaitReadableWith(t *testing.T, instance *apptest.Instance, key string) {
	t.Helper()
	store := incident.NewStore(instance.DB())
	store.UseKeys(key, "")
	testserver.Eventually(t, "the channel to be stored under the key", func() bool {
		channel, err := store.Channel(t.Context(), 1)
		return err == nil && !channel.Unreadable && storesSecrets(t, instance) == (key == "")
	})
}

func storesSecrets(t *testing.T, instance *apptest.Instance) bool {
	t.Helper()
	dump, _ := dumpOf(t, instance.DB())
	return strings.Contains(dump, notifytest.Token) || strings.Contains(dump, notifytest.Secret)
}

func TestChannelSecretsFollowTheKey(t *testing.T) {
	t.Parallel()
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		receiver, instance := notifytest.StartHTTP(t, notify.Webhook), site.Start()
		instance.Staff(access.Admin).PostForm("/channels", channelForm(receiver.Target)).Want(http.StatusSeeOther)
		for _, step := range []struct{ key, old string }{{firstSecretKey, ""}, {secondSecretKey, firstSecretKey}, {"", secondSecretKey}} {
			instance.Stop()
			instance = site.Start("--secret-key="+step.key, "--old-secret-key="+step.old)
			awaitReadableWith(t, instance, step.key)
			testserver.Must(t, instance.DB().Exec("DELETE FROM shelflife_deliveries").Error) // which limit the rate of tests
			instance.Staff(access.Admin).PostForm("/channels/1/test", nil).Want(http.StatusSeeOther)
		}
		receiver.Await(t, 3)
	})
}

// This is also how a released instance fares: it has no key either.
func TestChannelsStayReadableWhileTheSenderHasNoKey(t *testing.T) {
	t.Parallel()
	site, receiver := apptest.Production(t), notifytest.StartHTTP(t, notify.Webhook)
	sender := site.Start()
	sender.Staff(access.Admin).PostForm("/channels", channelForm(receiver.Target)).Want(http.StatusSeeOther)
	sender.Desk().Report(incident.Report{Kind: incident.Delete})
	receiver.Await(t, 1)

	keyed := site.Start("--secret-key", firstSecretKey)
	testserver.Must(t, keyed.Desk().EncryptSecrets(t.Context()))
	if !storesSecrets(t, keyed) {
		t.Fatal("the channel was encrypted under a sender that has no key")
	}
	sender.Stop()
	awaitReadableWith(t, keyed, firstSecretKey)
	keyed.Desk().Report(incident.Report{Kind: incident.Flush})
	receiver.Await(t, 2)
}

func TestAnInstanceThatCannotReadAChannelSaysSo(t *testing.T) {
	t.Parallel()
	site, receiver := apptest.Embedded(t), notifytest.StartHTTP(t, notify.Webhook)
	instance := site.Start("--secret-key", firstSecretKey)
	instance.Staff(access.Admin).PostForm("/channels", channelForm(receiver.Target)).Want(http.StatusSeeOther)
	if storesSecrets(t, instance) {
		t.Error("a new channel is stored in the clear")
	}
	instance.Stop()

	for key, want := range map[string]string{"": "no --secret-key was given", secondSecretKey: "another key", "short": "at least 32"} {
		var config app.Config
		_, err := kong.Must(&config).Parse(site.ServeFlags("--secret-key=" + key))
		testserver.Must(t, err)
		if _, err := app.Start(t.Context(), config, testserver.Logger(t)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with the key %q: got %v, want %q", key, err, want)
		}
	}

	instance = site.Start("--secret-key", secondSecretKey, "--ignore-unreadable-secrets")
	admin := instance.Staff(access.Admin)
	admin.PostForm("/channels/1/test", nil).Want(http.StatusUnprocessableEntity, "Cannot be decrypted", "lacks the key")
	blank := channelForm(notifytest.Target{Kind: receiver.Target.Kind})
	admin.PostForm("/channels/1", blank).Want(http.StatusUnprocessableEntity, "enter the address again")
	admin.PostForm("/channels/1", channelForm(receiver.Target)).Want(http.StatusSeeOther)
	admin.PostForm("/channels/1/test", nil).Want(http.StatusSeeOther)
	awaitReadableWith(t, instance, secondSecretKey)
}
