package notify

import (
	"context"
	"errors"
	"regexp"
	"strings"
)

type slackBody struct {
	Text        string `json:"text"`
	Markdown    bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
}

// slackCode matches the word with which Slack refuses, such as no_service.
var slackCode = regexp.MustCompile(`^[a-z_]{1,64}$`)

func sendSlack(ctx context.Context, target Target, message Message) error {
	const maxBytes = 4000
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	answer, err := postJSON(ctx, target.URL, slackBody{Text: escape.Replace(message.chatText(maxBytes))})
	if refusal, ok := errors.AsType[*Error](err); ok && slackCode.Match(answer) {
		refusal.Reason += ": " + string(answer)
	}
	if err == nil && strings.TrimSpace(string(answer)) != "ok" {
		return errStrangeAnswer
	}
	return err
}
