package notify_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/notify"
)

const link = "https://console.shop.example/incidents/7"

func message(lines ...string) notify.Message {
	m := notify.Message{ID: "msg_1", Title: "[严重] Shelflife shop: 3 entries were deleted", Link: link}
	for _, line := range lines {
		m.Lines = append(m.Lines, notify.Line{Text: line})
	}
	return m
}

func targetOf(receiver *notifytest.Receiver) notify.Target {
	to := receiver.Target
	return notify.Target{Kind: notify.Kind(to.Kind), URL: to.URL, Secret: to.Secret, From: to.From, To: to.To}
}

func eachKind(t *testing.T, kinds []notify.Kind, test func(*testing.T, notify.Sender, *notifytest.Receiver)) {
	t.Helper()
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) {
			if kind == notify.Email {
				receiver, trust := notifytest.StartSMTP(t, notifytest.StartTLS)
				test(t, notify.Sender{TLS: trust}, receiver)
			} else {
				test(t, notify.Sender{}, notifytest.StartHTTP(t, kind))
			}
		})
	}
}

var (
	chats = []notify.Kind{notify.Slack, notify.DingTalk, notify.Feishu, notify.WeCom}
	all   = append([]notify.Kind{notify.Webhook, notify.Email}, chats...)
)

func TestEachReceiverAcceptsAMessage(t *testing.T) {
	eachKind(t, all, func(t *testing.T, sender notify.Sender, receiver *notifytest.Receiver) {
		sent := message("对顾客的影响：none", "Do first: stop the caller")
		testserver.Must(t, sender.Send(t.Context(), targetOf(receiver), sent))
		got := receiver.Await(t, 1)[0].Text
		for _, want := range []string{sent.Title, sent.Lines[0].Text, sent.Lines[1].Text, link} {
			if !strings.Contains(got, want) {
				t.Errorf("%q is not in:\n%s", want, got)
			}
		}
	})
}

func TestRefusalsGiveTheReasonAndNoSecret(t *testing.T) {
	reasons := map[notify.Kind]string{
		notify.Webhook: "HTTP 401", notify.Email: "535", notify.Slack: "invalid_token",
		notify.DingTalk: "310000", notify.Feishu: "19021", notify.WeCom: "93000",
	}
	eachKind(t, all, func(t *testing.T, sender notify.Sender, receiver *notifytest.Receiver) {
		wrong := targetOf(receiver)
		if wrong.Secret != "" {
			wrong.Secret += "x"
		} else {
			wrong.URL += "x"
		}
		gone := targetOf(receiver)
		gone.URL = strings.Replace(gone.URL, gone.Host(), testserver.FreeAddr(t), 1)

		for target, reason := range map[notify.Target]string{wrong: reasons[wrong.Kind], gone: "connection refused"} {
			said := fmt.Sprintf("%v, %+v", sender.Send(t.Context(), target, message("x")), target)
			leaks := strings.Contains(said, notifytest.Token) || strings.Contains(said, notifytest.Secret)
			if !strings.Contains(said, reason) || leaks || !utf8.ValidString(said) {
				t.Errorf("want %q in UTF-8 and no secret, got: %q", reason, said)
			}
		}
	})
}

func TestThrottlingSaysHowLongToWait(t *testing.T) {
	waits := map[notify.Kind]time.Duration{
		notify.Webhook: 30 * time.Second, notify.Slack: 30 * time.Second,
		notify.DingTalk: 10 * time.Minute, notify.Feishu: time.Minute, notify.WeCom: time.Minute,
	}
	eachKind(t, all, func(t *testing.T, sender notify.Sender, receiver *notifytest.Receiver) {
		for mood, want := range map[notifytest.Mood]time.Duration{notifytest.Throttling: waits[targetOf(receiver).Kind], notifytest.Broken: 0} {
			receiver.SetMood(mood)
			err := sender.Send(t.Context(), targetOf(receiver), message("x"))
			if refusal, ok := errors.AsType[*notify.Error](err); !ok || refusal.RetryAfter != want {
				t.Errorf("mood %d: got %#v, want a wait of %v", mood, err, want)
			}
		}
	})
}

func TestDingTalkThrottlesUnderSeveralCodes(t *testing.T) {
	for code, want := range map[int]time.Duration{130101: 10 * time.Minute, 660026: time.Minute, 310000: 0} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"errcode": %d}`, code)
		}))
		err := notify.Sender{}.Send(t.Context(), notify.Target{Kind: notify.DingTalk, URL: server.URL}, message("x"))
		server.Close()
		if refusal, ok := errors.AsType[*notify.Error](err); !ok || refusal.RetryAfter != want {
			t.Errorf("code %d: got %#v, want a wait of %v", code, err, want)
		}
	}
}

func TestAStrangersTextStaysText(t *testing.T) {
	eachKind(t, chats, func(t *testing.T, sender notify.Sender, receiver *notifytest.Receiver) {
		sent := message(`<!channel> <@U1> <at user_id="all">all</at> @all [pay](https://evil.example) **bold** &lt;!here&gt;`)
		sent.Lines = append(sent.Lines, notify.Line{Text: "redis-cli -u redis://admin@cache:6379", Verbatim: true})
		testserver.Must(t, sender.Send(t.Context(), targetOf(receiver), sent))

		got := receiver.Await(t, 1)[0].Text
		for _, markup := range []string{"<", ">", "@all", "](", "https://evil", "**"} {
			if strings.Contains(got, markup) {
				t.Errorf("%q survives in:\n%s", markup, got)
			}
		}
		if targetOf(receiver).Kind == notify.Slack && !strings.Contains(got, "&amp;lt;") {
			t.Errorf("the ampersand is not escaped in:\n%s", got)
		}
		if !strings.Contains(got, sent.Lines[1].Text) {
			t.Errorf("the command is damaged in:\n%s", got)
		}
	})
}

func TestALongMessageKeepsItsStartAndItsLink(t *testing.T) {
	eachKind(t, chats, func(t *testing.T, sender notify.Sender, receiver *notifytest.Receiver) {
		sent := message("Do first: stop the caller", strings.Repeat("键&", 10_000))
		testserver.Must(t, sender.Send(t.Context(), targetOf(receiver), sent))
		got := receiver.Await(t, 1)[0].Text
		if !strings.Contains(got, "Do first") || !strings.HasSuffix(got, "…\n"+link) || strings.ContainsRune(got, utf8.RuneError) {
			t.Errorf("got:\n%s", got)
		}
	})
}

func TestAnswersThatOnlyLookLikeSuccess(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/sign-in", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"welcome": true}`) })
	mux.Handle("/moved", http.RedirectHandler("/sign-in", http.StatusFound))
	server := httptest.NewServer(mux)
	defer server.Close()

	targets := []notify.Target{{Kind: notify.Webhook, URL: server.URL + "/moved"}}
	for _, kind := range chats {
		targets = append(targets, notify.Target{Kind: kind, URL: server.URL + "/sign-in"})
	}
	for _, target := range targets {
		if err := (notify.Sender{}).Send(t.Context(), target, message("x")); err == nil {
			t.Errorf("%s counted as delivered", target.Kind)
		}
	}
}

func TestASlackWorkflowAnswersInJSON(t *testing.T) {
	for answer, want := range map[string]notify.Cause{
		`{"ok":true}`: "", `{"ok":false,"error":"trigger_not_found"}`: notify.CauseRefused, `{"ok":false}`: notify.CauseWrongService,
	} {
		err := notify.Sender{}.Send(t.Context(), notify.Target{Kind: notify.Slack, URL: answering(t, http.StatusOK, answer)}, message("x"))
		if got := causeOf(err); got != want {
			t.Errorf("%s: got %q (%v), want %q", answer, got, err, want)
		}
	}
}
