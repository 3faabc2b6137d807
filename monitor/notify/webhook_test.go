package notify

import "testing"

// The values are the example of the Standard Webhooks libraries.
func TestWebhookSignatureFollowsTheStandard(t *testing.T) {
	key, err := WebhookKey("whsec_" + "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")
	got := webhookSignature(key, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", []byte(`{"test": 2432232314}`))
	if want := "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
