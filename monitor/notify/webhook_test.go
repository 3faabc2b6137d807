package notify

import (
	"cmp"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// The values are the example of the Standard Webhooks libraries.
func TestWebhookSignatureFollowsTheStandard(t *testing.T) {
	key, err := WebhookKey("whsec_" + "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")
	got := webhookSignature(key, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", []byte(`{"test": 2432232314}`))
	if want := "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestTheStandardWebhooksLibraryVerifiesWhatTheManualSaysToGiveIt(t *testing.T) {
	const plain = "typed by hand"
	encoded := "whsec_" + base64.StdEncoding.EncodeToString([]byte(plain))
	standard, standardErr := standardwebhooks.NewWebhook(encoded)
	raw, rawErr := standardwebhooks.NewWebhookRaw([]byte(plain))
	if err := cmp.Or(standardErr, rawErr); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if cmp.Or(err, standard.Verify(body, r.Header), raw.Verify(body, r.Header)) != nil {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer server.Close()

	for secret, want := range map[string]bool{plain: true, encoded: true, "another": false} {
		err := Sender{}.Send(t.Context(), Target{Kind: Webhook, URL: server.URL, Secret: secret}, Message{ID: "msg_1", Title: "标题"})
		if verified := err == nil; verified != want {
			t.Errorf("signed with %q: %v", secret, err)
		}
	}
}
