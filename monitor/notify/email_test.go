package notify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/notify"
)

func TestEmailEncryption(t *testing.T) {
	for _, encryption := range []notifytest.Encryption{notifytest.Plain, notifytest.StartTLS, notifytest.ImplicitTLS} {
		t.Run(string(encryption), func(t *testing.T) {
			receiver, trust := notifytest.StartSMTP(t, encryption)
			sent := message("x")
			sent.Title += "\r\nBcc: stranger@evil.example"
			testserver.Must(t, notify.Sender{TLS: trust}.Send(t.Context(), targetOf(receiver), sent))
			raw := receiver.Await(t, 1)[0].Raw
			if !strings.Contains(raw, "oncall@shop.example") || !strings.Contains(raw, "duty@shop.example") || strings.Contains(raw, "\nBcc:") {
				t.Errorf("wrong recipients in:\n%s", raw)
			}
			err := notify.Sender{}.Send(t.Context(), targetOf(receiver), sent)
			if refused := err != nil && strings.Contains(err.Error(), "certificate"); refused != (encryption != notifytest.Plain) {
				t.Errorf("without trust in the certificate: %v", err)
			}
		})
	}
}

func TestARefusedRecipientDoesNotSilenceTheOthers(t *testing.T) {
	const a, b, c = "a@shop.example", "b@shop.example", "c@shop.example"
	for name, want := range map[string]struct{ to, served, refused []string }{
		"closed":           {[]string{notifytest.ClosedMailbox, a}, []string{a}, []string{"<left@shop.example>: SMTP 550"}},
		"full":             {[]string{notifytest.FullMailbox, a}, []string{a}, []string{"<full@shop.example>: SMTP 452"}},
		"busy":             {[]string{a, notifytest.BusyMailbox}, []string{a}, []string{"<busy@shop.example>: SMTP 450"}},
		"too many at once": {[]string{a, b, c}, []string{a, b, c}, nil},
	} {
		receiver, trust := notifytest.StartSMTP(t, notifytest.StartTLS)
		target := targetOf(receiver)
		target.To = strings.Join(want.to, ", ")
		refused, err := notify.Sender{TLS: trust}.Deliver(t.Context(), target, message("x"))
		testserver.Must(t, err)
		var served []string
		for _, got := range receiver.Messages() {
			served = append(served, got.Recipients...)
			if named := strings.Contains(got.Text, "Not sent to <left@shop.example>: SMTP 550"); named != (name == "closed") {
				t.Errorf("%s: the mail says:\n%s", name, got.Text)
			}
		}
		if !slices.Equal(served, want.served) || fmt.Sprint(refused) != fmt.Sprint(want.refused) {
			t.Errorf("%s: served %q and refused %q", name, served, refused)
		}
	}
}

func TestAMailThatReachesNobodyFails(t *testing.T) {
	receiver, trust := notifytest.StartSMTP(t, notifytest.StartTLS)
	target := targetOf(receiver)
	target.To = notifytest.ClosedMailbox + ", " + notifytest.BusyMailbox
	err := notify.Sender{TLS: trust}.Send(t.Context(), target, message("x"))
	if err == nil || !strings.Contains(err.Error(), "<left@shop.example>: 550") || !strings.Contains(err.Error(), "<busy@shop.example>: 450") {
		t.Errorf("got %v, want both recipients named", err)
	}
	if got := receiver.Messages(); len(got) > 0 {
		t.Errorf("sent %v", got)
	}
}
