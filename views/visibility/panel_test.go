package visibility

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/settings"
)

func TestABatchThatWaitsForItsCeilingIsNotPublishing(t *testing.T) {
	var panel Panel
	panel.Total, panel.PublishedAt, panel.Settings.PublishPolicy = 2, time.Now(), settings.PublishOnRequest
	want := func(text i18n.Text) {
		t.Helper()
		if _, got := panel.state(); got != text {
			t.Errorf("the state is %q, want %q", got, text)
		}
	}
	want("Publishing")
	panel.Doubt = publish.RedisRestarted
	want("Going live")
}
