// Package channels has the pages about where messages go, and what became of them.
package channels

import (
	"context"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
	"github.com/shelflife/shelflife/views/ui"
)

// kindWords is how the form asks for one kind of channel.
type kindWords struct {
	name, address, addressHint i18n.Text
	// secret is empty if the URL is the only secret.
	secret, secretHint i18n.Text
}

func wordsOf(kind notify.Kind) kindWords {
	return map[notify.Kind]kindWords{
		notify.Slack: {
			name: "Slack", address: "Webhook URL", addressHint: "From the Incoming Webhooks page of your Slack app, or from a workflow that has a variable named text.",
		},
		notify.DingTalk: {
			name: "DingTalk", address: "Webhook URL", addressHint: "From the settings of the group's custom robot.",
			secret: "Signing secret", secretHint: "Only if the robot checks signatures. If it checks for a keyword, use Shelflife.",
		},
		notify.Feishu: {
			name: "Feishu", address: "Webhook URL", addressHint: "From the settings of the group's custom robot.",
			secret: "Signing secret", secretHint: "Only if the robot checks signatures. If it checks for a keyword, use Shelflife.",
		},
		notify.WeCom: {
			name: "WeCom", address: "Webhook URL", addressHint: "From the settings of the group's custom robot.",
		},
		notify.Email: {
			name: "E-mail", address: "Mail server", addressHint: "smtp://user@host:587 for STARTTLS, or smtps://user@host:465. Leave out user@ if it needs no sign-in.",
			secret: "Password", secretHint: "It is sent to another host only over TLS.",
		},
		notify.Alertmanager: {
			name: "Alertmanager", address: "Alertmanager URL", addressHint: "Such as http://alertmanager:9093. For basic authentication, put user:password@ before the host.",
		},
		notify.Webhook: {
			name: "Webhook", address: "Webhook URL", addressHint: "It gets a JSON POST for each message.",
			secret: "Signing secret", secretHint: "Use whsec_ followed by base64, and give a Standard Webhooks library the same. Give it any other secret encoded in base64. Without a secret, messages are not signed.",
		},
	}[kind]
}

// NewsLabel names what a message said.
func NewsLabel(ctx context.Context, news incident.News) string {
	if label := incident.EventType(news).Label(); label != "" {
		return ui.T(ctx, label)
	}
	return ui.T(ctx, map[incident.News]i18n.Text{
		incident.Opened: "Alert", incident.Updated: "Still going on", incident.Repeated: "Kept firing",
		incident.Recovered: "Recovered", incident.Tested: "Test",
	}[news])
}

func minimumLabel(ctx context.Context, minimum incident.Severity) string {
	return ui.T(ctx, map[incident.Severity]i18n.Text{
		incident.Info: "Every incident", incident.Warning: "Warning and critical", incident.Critical: "Critical only",
	}[minimum])
}

func languageName(lang i18n.Lang) string {
	if lang == i18n.Chinese {
		return "简体中文"
	}
	return "English"
}

func path(id int64) string { return "/channels/" + ui.ID(id) }
