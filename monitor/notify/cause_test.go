package notify_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/notify"
)

func answering(t *testing.T, status int, body string) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func causeOf(err error) notify.Cause {
	if failure, ok := errors.AsType[*notify.Error](err); ok {
		return failure.Cause
	}
	return ""
}

func TestEachFailureHasItsCause(t *testing.T) {
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	t.Cleanup(untrusted.Close)
	robot := func(url string) notify.Target { return notify.Target{Kind: notify.DingTalk, URL: url} }
	mailbox := func(encryption notifytest.Encryption, secret, to string) notify.Target {
		receiver, _ := notifytest.StartSMTP(t, encryption)
		return notify.Target{Kind: notify.Email, URL: receiver.Target.URL, Secret: secret, From: receiver.Target.From, To: to}
	}
	for target, want := range map[notify.Target]notify.Cause{
		robot(answering(t, http.StatusFound, "")):                                   notify.CauseRedirect,
		robot(answering(t, http.StatusTooManyRequests, "")):                         notify.CauseThrottled,
		robot(answering(t, http.StatusOK, `{"errcode": 410100}`)):                   notify.CauseThrottled,
		robot(answering(t, http.StatusBadGateway, "")):                              notify.CauseReceiverFault,
		robot(answering(t, http.StatusNotFound, "")):                                notify.CauseRefused,
		robot(answering(t, http.StatusOK, `{"errcode": 1, "errmsg": "timeout"}`)):   notify.CauseRefused,
		robot(answering(t, http.StatusOK, "<html>")):                                notify.CauseWrongService,
		robot(untrusted.URL):                                                        notify.CauseTLS,
		robot(strings.Replace(answering(t, http.StatusOK, ""), "http", "https", 1)): notify.CauseTLS,
		robot("http://" + testserver.FreeAddr(t)):                                   notify.CauseUnreachable,
		mailbox(notifytest.Plain, "wrong", "a@shop.example"):                        notify.CauseRefused,
		mailbox(notifytest.Plain, notifytest.Secret, notifytest.ClosedMailbox):      notify.CauseRefused,
		mailbox(notifytest.Plain, notifytest.Secret, notifytest.FullMailbox):        notify.CauseReceiverFault,
		mailbox(notifytest.StartTLS, notifytest.Secret, "a@shop.example"):           notify.CauseTLS,
	} {
		if err := (notify.Sender{}).Send(t.Context(), target, message("x")); causeOf(err) != want {
			t.Errorf("%v: the cause is %q, want %q", err, causeOf(err), want)
		}
	}
}

func TestASilentReceiverTimesOut(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	testserver.Must(t, err)
	defer silent.Close()
	for _, target := range []notify.Target{
		{Kind: notify.Slack, URL: "http://" + silent.Addr().String()},
		{Kind: notify.Email, URL: "smtp://" + silent.Addr().String(), From: "a@shop.example", To: "b@shop.example"},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		err := notify.Sender{}.Send(ctx, target, message("x"))
		cancel()
		if causeOf(err) != notify.CauseTimeout {
			t.Errorf("%v: the cause is %q", err, causeOf(err))
		}
	}
}
