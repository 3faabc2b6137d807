package notifytest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"
)

// posted has the fields of every service's body.
type posted struct {
	Title     string          `json:"title"`
	Text      json.RawMessage `json:"text"` // a string, or for a robot an object
	Link      string          `json:"link"`
	MsgType   string          `json:"msgtype"`
	FeishuMsg string          `json:"msg_type"`
	Timestamp string          `json:"timestamp"`
	Sign      string          `json:"sign"`
	Content   struct {
		Text string `json:"text"`
	} `json:"content"`
	raw string
}

func (p posted) text() string {
	var plain string
	var robot struct {
		Content string `json:"content"`
	}
	_, _ = json.Unmarshal(p.Text, &plain), json.Unmarshal(p.Text, &robot) // at most one fits
	return plain + robot.Content + p.Content.Text
}

type answer struct {
	status int
	body   string
}

// A service is how one vendor validates and answers.
type service struct {
	valid                        func(*http.Request, posted) bool
	accepted, throttled, refused answer
}

func serviceOf(kind string) service {
	return map[string]service{
		"webhook": {
			valid: func(r *http.Request, p posted) bool {
				stamp := r.Header.Get("Webhook-Timestamp")
				return isNow(stamp, time.Second) &&
					r.Header.Get("Webhook-Signature") == "v1,"+mac(Secret, r.Header.Get("Webhook-Id")+"."+stamp+"."+p.raw)
			},
			accepted: answer{204, ""}, throttled: answer{429, ""}, refused: answer{401, "bad signature for " + Token},
		},
		"slack": {
			valid:    func(*http.Request, posted) bool { return true },
			accepted: answer{200, "ok"}, throttled: answer{429, "rate_limited"}, refused: answer{403, "invalid_token"},
		},
		"dingtalk": {
			valid: func(r *http.Request, p posted) bool {
				stamp := r.URL.Query().Get("timestamp")
				return p.MsgType == "text" && isNow(stamp, time.Millisecond) && r.URL.Query().Get("sign") == mac(Secret, stamp+"\n"+Secret)
			},
			accepted:  answer{200, `{"errcode":0,"errmsg":"ok"}`},
			throttled: answer{200, `{"errcode":410100,"errmsg":"send too fast"}`},
			refused:   answer{200, `{"errcode":310000,"errmsg":"sign not match for ` + Token + `"}`},
		},
		"wecom": {
			valid:     func(_ *http.Request, p posted) bool { return p.MsgType == "text" && len(p.text()) <= 2048 },
			accepted:  answer{200, `{"errcode":0,"errmsg":"ok"}`},
			throttled: answer{200, `{"errcode":45009,"errmsg":"api freq out of limit"}`},
			refused:   answer{200, `{"errcode":93000,"errmsg":"invalid webhook url"}`},
		},
		"feishu": {
			valid: func(_ *http.Request, p posted) bool {
				return p.FeishuMsg == "text" && len(p.raw) <= 20_000 &&
					isNow(p.Timestamp, time.Second) && p.Sign == mac(p.Timestamp+"\n"+Secret, "")
			},
			accepted:  answer{200, `{"code":0,"msg":"success","data":{}}`},
			throttled: answer{200, `{"code":11232,"msg":"frequency limited"}`},
			refused:   answer{200, `{"code":19021,"msg":"sign match fail"}`},
		},
	}[kind]
}

// StartHTTP starts a Receiver of any kind but e-mail and Alertmanager.
func StartHTTP[Kind ~string](t testing.TB, kind Kind) *Receiver {
	t.Helper()
	receiver := &Receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := receiver.answerTo(serviceOf(string(kind)), r)
		if answer.status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "30")
		}
		w.WriteHeader(answer.status)
		_, _ = io.WriteString(w, answer.body)
	}))
	t.Cleanup(server.Close)
	receiver.Target = Target{Kind: string(kind), URL: server.URL + "/hook?key=" + Token}
	if kind != "slack" && kind != "wecom" {
		receiver.Target.Secret = Secret
	}
	return receiver
}

func (r *Receiver) answerTo(vendor service, request *http.Request) answer {
	raw, err := io.ReadAll(request.Body)
	body := posted{raw: string(raw)}
	isJSON := strings.HasPrefix(request.Header.Get("Content-Type"), "application/json")
	if err != nil || !isJSON || json.Unmarshal(raw, &body) != nil || body.text() == "" ||
		request.URL.Query().Get("key") != Token || !vendor.valid(request, body) {
		return vendor.refused
	}
	text := strings.TrimSpace(body.Title + "\n" + body.text() + "\n" + body.Link)
	switch r.offer(Message{Text: text, ID: request.Header.Get("Webhook-Id"), Raw: body.raw}) {
	case Throttling:
		return vendor.throttled
	case Broken:
		return answer{http.StatusBadGateway, "<html>Bad Gateway</html>"}
	default:
		return vendor.accepted
	}
}

func mac(key, message string) string {
	hash := hmac.New(sha256.New, []byte(key))
	hash.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(hash.Sum(nil))
}

func isNow(stamp string, unit time.Duration) bool {
	n, err := strconv.ParseInt(stamp, 10, 64)
	return err == nil && time.Since(time.Unix(0, n*int64(unit))).Abs() < 5*time.Minute
}
