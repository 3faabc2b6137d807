package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"time"
)

// The group robots of DingTalk, WeCom and Feishu are alike: each takes a text,
// and may refuse it in the body of an HTTP 200.

var errStrangeAnswer = errors.New("the answer is not one that this service gives: check the URL")

// robotText is the body for DingTalk and WeCom.
type robotText struct {
	Type string `json:"msgtype"`
	Text struct {
		Content string `json:"content"`
	} `json:"text"`
}

func newRobotText(content string) robotText {
	body := robotText{Type: "text"}
	body.Text.Content = content
	return body
}

func sendDingTalk(ctx context.Context, target Target, message Message) error {
	const maxBytes = 4000
	address, err := url.Parse(target.URL)
	if err != nil {
		return withoutURL(err)
	}
	if target.Secret != "" {
		timestamp := strconv.FormatInt(time.Now().UnixMilli(), 10)
		query := address.Query()
		query.Set("timestamp", timestamp)
		query.Set("sign", sign([]byte(target.Secret), timestamp+"\n"+target.Secret))
		address.RawQuery = query.Encode()
	}
	answer, err := postJSON(ctx, address.String(), newRobotText(message.chatText(maxBytes)))
	return checkRobotAnswer(answer, err, throttling{410100: 10 * time.Minute, 130101: 10 * time.Minute, 660026: time.Minute})
}

func sendWeCom(ctx context.Context, target Target, message Message) error {
	const maxBytes = 2048
	answer, err := postJSON(ctx, target.URL, newRobotText(message.chatText(maxBytes)))
	return checkRobotAnswer(answer, err, throttling{45009: time.Minute})
}

type feishuText struct {
	Timestamp string `json:"timestamp,omitempty"`
	Sign      string `json:"sign,omitempty"`
	Type      string `json:"msg_type"`
	Content   struct {
		Text string `json:"text"`
	} `json:"content"`
}

func sendFeishu(ctx context.Context, target Target, message Message) error {
	const maxBytes = 3000 // stays under 20 KB even if JSON escapes every byte
	body := feishuText{Type: "text"}
	body.Content.Text = message.chatText(maxBytes)
	if target.Secret != "" {
		body.Timestamp = strconv.FormatInt(time.Now().Unix(), 10)
		body.Sign = sign([]byte(body.Timestamp+"\n"+target.Secret), "")
	}
	answer, err := postJSON(ctx, target.URL, body)
	return checkRobotAnswer(answer, err, throttling{11232: time.Minute})
}

// throttling holds the codes with which a robot says "too many", and for how
// long it means each.
type throttling map[int]time.Duration

// checkRobotAnswer turns the outcome of a post into nil, or the robot's own reason.
func checkRobotAnswer(answer []byte, postErr error, throttled throttling) error {
	var result struct {
		ErrCode *int   `json:"errcode"`
		ErrMsg  string `json:"errmsg"`
		Code    *int   `json:"code"` // Feishu's names
		Msg     string `json:"msg"`
	}
	err := json.Unmarshal(answer, &result)
	code := cmp.Or(result.ErrCode, result.Code)
	switch {
	case err != nil || code == nil:
		return cmp.Or(postErr, errStrangeAnswer)
	case *code == 0:
		return postErr
	}
	refusal := &Error{Reason: fmt.Sprintf("refused with code %d: %s", *code, cmp.Or(result.ErrMsg, result.Msg)), Cause: CauseRefused}
	if wait, ok := throttled[*code]; ok {
		refusal.Cause, refusal.RetryAfter = CauseThrottled, wait
	}
	return refusal
}
