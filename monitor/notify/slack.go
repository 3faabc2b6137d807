package notify

import (
	"context"
	"encoding/json"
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
	word := slackWord(answer)
	refusal, refused := errors.AsType[*Error](err)
	switch {
	case refused && slackCode.MatchString(word):
		refusal.Reason += ": " + word
	case err != nil || word == "ok":
	case json.Valid(answer) && slackCode.MatchString(word):
		return &Error{Reason: "refused with code " + word, Cause: CauseRefused}
	default:
		return errStrangeAnswer
	}
	return err
}

// slackWord returns "ok" or the code of a refusal. An incoming webhook answers
// with the bare word, and a workflow's webhook with JSON.
func slackWord(answer []byte) string {
	var workflow struct {
		OK    bool   `json:"ok"`
		Error string `json:"error"`
	}
	switch {
	case json.Unmarshal(answer, &workflow) != nil:
		return strings.TrimSpace(string(answer))
	case workflow.OK:
		return "ok"
	}
	return workflow.Error
}
