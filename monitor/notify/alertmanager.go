package notify

import (
	"context"
	"net/url"
	"strings"
	"time"
)

// AlertmanagerRepeat is how often an alert must be sent again while it lasts.
// Alertmanager resolves one that it has not heard of for five minutes.
const AlertmanagerRepeat = time.Minute

type alert struct {
	Labels       map[string]string `json:"labels"`
	Annotations  map[string]string `json:"annotations"`
	StartsAt     time.Time         `json:"startsAt,omitzero"`
	EndsAt       time.Time         `json:"endsAt,omitzero"`
	GeneratorURL string            `json:"generatorURL,omitempty"`
}

func sendAlertmanager(ctx context.Context, target Target, message Message) error {
	const path = "/api/v2/alerts"
	address, err := url.Parse(target.URL)
	if err != nil {
		return withoutURL(err)
	}
	if !strings.HasSuffix(address.Path, path) {
		address = address.JoinPath(path)
	}
	_, err = postJSON(ctx, address.String(), []alert{{
		Labels: message.Labels,
		// Alertmanager passes these on to chats as they are.
		Annotations:  map[string]string{"summary": escapeMarkup(message.Title), "description": message.chatBody()},
		StartsAt:     message.StartsAt,
		EndsAt:       message.EndsAt,
		GeneratorURL: message.Link,
	}})
	return err
}
