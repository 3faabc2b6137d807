package notify

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"
)

type webhookBody struct {
	Type      string          `json:"type"`
	Timestamp time.Time       `json:"timestamp"`
	Title     string          `json:"title"`
	Text      string          `json:"text"`
	Link      string          `json:"link,omitempty"`
	Data      json.RawMessage `json:"data,omitempty"`
}

// sendWebhook follows Standard Webhooks, for which receivers have libraries.
func sendWebhook(ctx context.Context, target Target, message Message) error {
	now := time.Now().UTC()
	body, err := json.Marshal(webhookBody{
		Type: message.Event, Timestamp: now,
		Title: message.Title, Text: message.plainBody(), Link: message.Link, Data: message.Data,
	})
	if err != nil {
		return err
	}
	timestamp := strconv.FormatInt(now.Unix(), 10)
	header := http.Header{"Webhook-Id": {message.ID}, "Webhook-Timestamp": {timestamp}}
	if target.Secret != "" {
		key, err := WebhookKey(target.Secret)
		if err != nil {
			return err
		}
		header.Set("Webhook-Signature", webhookSignature(key, message.ID, timestamp, body))
	}
	_, err = post(ctx, target.URL, body, header)
	return err
}

// WebhookKey returns the key that a secret stands for: the base64 after
// "whsec_", or else the secret's own bytes.
func WebhookKey(secret string) ([]byte, error) {
	if encoded, ok := strings.CutPrefix(secret, "whsec_"); ok {
		return base64.StdEncoding.DecodeString(encoded)
	}
	return []byte(secret), nil
}

func webhookSignature(key []byte, id, timestamp string, body []byte) string {
	return "v1," + sign(key, id+"."+timestamp+"."+string(body))
}
