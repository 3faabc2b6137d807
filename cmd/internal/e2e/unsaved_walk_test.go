package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/monitor/notify"
)

func TestFormsWarnOnlyOfWhatIsNotSaved(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Seed(1).Start("--approval=all")
	instance.Machine(access.Editor).PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "weight": 9}]}`).Want(http.StatusAccepted)
	b := instance.Browse(access.Admin, i18n.English)
	wantWarning := func(when string, want bool) {
		t.Helper()
		if got := warnsBeforeLeaving(b); got != want {
			t.Errorf("%s, %s: warns is %t", b.Path(), when, got)
		}
	}
	// The browser accepts every dialog, so the page notes whether there was one.
	saveUnasked := func(button string) {
		t.Helper()
		apptest.Eval[bool](b, `addEventListener("beforeunload", (event) => { sessionStorage.asked = event.defaultPrevented }), true`)
		b.Follow(button)
		if asked := apptest.Eval[string](b, "sessionStorage.asked"); asked != "false" {
			t.Errorf("%s asked before leaving: %s", button, asked)
		}
	}

	for _, form := range []struct{ path, field string }{
		{"/settings", "#settings [name=guard-percent]"},
		{"/fields", "[name=label]"},
		{"/products/paste", "[name=skus]"},
		{"/batches/1", "[name=reason]"},
		{"/channels/new?kind=webhook", "[name=name]"},
	} {
		b.Visit(form.path)
		wantWarning("as opened", false)
		before := b.Text(form.field)
		b.Type(form.field, "7")
		wantWarning("typed in", true)
		b.Choose(form.field, before)
		wantWarning("put back", false)
	}

	// A channel's form is sent, and replaced, by htmx.
	b.Type("[name=name]", "On call")
	b.Type("[name=url]", "no address")
	b.Click("#channel .primary")
	b.See(".field-error", "https://")
	wantWarning("refused", true)
	b.Type("[name=url]", notifytest.StartHTTP(t, notify.Webhook).Target.URL)
	saveUnasked("#channel .primary")

	b.Visit("/fields")
	for _, taken := range []bool{false, true} {
		b.Type("[name=key]", "brand")
		b.Type("[name=label]", "Brand")
		saveUnasked("#declaration .primary")
		wantWarning(fmt.Sprint("sent with its key taken: ", taken), taken)
	}
}
