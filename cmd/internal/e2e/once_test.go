package e2e

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// onceForm returns values with the once field of the page's first form for action.
func onceForm(t *testing.T, page *apptest.Response, action string, values url.Values) url.Values {
	t.Helper()
	_, form, _ := strings.Cut(page.Body, `action="`+action+`"`)
	form, _, _ = strings.Cut(form, "</form>")
	match := regexp.MustCompile(`name="once" value="(\w+)"`).FindStringSubmatch(form)
	if match == nil {
		t.Fatalf("the form for %s has no once field", action)
	}
	values.Set("once", match[1])
	return values
}

func shownSecret(page *apptest.Response) string {
	_, secret, _ := strings.Cut(page.Body, `<pre id="secret">`)
	secret, _, _ = strings.Cut(secret, "<")
	return html.UnescapeString(secret)
}

func auditEntries(t *testing.T, instance *apptest.Instance) int {
	t.Helper()
	entries, err := audit.Search(t.Context(), instance.DB(), audit.Query{Limit: 100})
	testserver.Must(t, err)
	return len(entries)
}

func TestARepeatedFormTakesEffectOnce(t *testing.T) {
	t.Parallel()
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		instance := site.Start()
		admin := instance.Staff(access.Admin)
		instance.Staff(access.Editor)
		settings := url.Values{"revision": {"0"}}
		for field, value := range instance.Settings().Current().Form() {
			settings.Set(field, value)
		}
		settings.Set("ttl", "97")

		for _, c := range []struct {
			page, action string
			form         url.Values
			status       int
		}{
			{"/tokens", "/tokens", url.Values{"name": {"erp"}, "role": {"editor"}}, http.StatusOK},
			{"/users", "/users", url.Values{"name": {"pricing"}, "role": {"editor"}}, http.StatusOK},
			{"/users", "/users/reset-password", url.Values{"user": {"editor"}}, http.StatusOK},
			{"/settings", "/settings", settings, http.StatusSeeOther},
		} {
			form, before := onceForm(t, admin.Get(c.page), c.action, c.form), auditEntries(t, instance)
			var answers [3]*apptest.Response
			var doubleClick sync.WaitGroup
			for i := range 2 {
				doubleClick.Go(func() { answers[i] = admin.PostForm(c.action, form) })
			}
			doubleClick.Wait()
			answers[2] = admin.PostForm(c.action, form) // a reload

			secret := shownSecret(answers[0])
			for _, answer := range answers {
				if got := shownSecret(answer.Want(c.status)); got != secret || (got == "") != (c.status == http.StatusSeeOther) {
					t.Errorf("%s showed the secrets %q and %q", c.action, secret, got)
				}
			}
			if stored, _ := dumpOf(t, instance.DB()); secret != "" && strings.Contains(stored, secret) {
				t.Errorf("%s stored its secret in the clear", c.action)
			}

			testserver.Must(t, instance.DB().Exec("UPDATE shelflife_submissions SET at = ?", instance.DB().Now().Add(-time.Hour)).Error)
			later := admin.PostForm(c.action, form).Want(http.StatusSeeOther)
			if to := later.Header.Get("Location"); to != c.page {
				t.Errorf("%s, an hour later, leads to %s", c.action, to)
			}
			admin.Get(c.page).Want(http.StatusOK, "had already been sent")
			if got := auditEntries(t, instance) - before; got != 1 {
				t.Errorf("%s took effect %d times", c.action, got)
			}
		}
	})
}

func TestAFormThatIsNewOrWasRefusedIsNoRepeat(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	admin := instance.Staff(access.Admin)
	form := onceForm(t, admin.Get("/users"), "/users", url.Values{"user": {"pricing"}})
	admin.PostForm("/users/reset-password", form).Want(http.StatusNotFound)
	testserver.Must(t, instance.Access().AddUser(t.Context(), "admin", "pricing", access.Editor, apptest.Password))
	first := admin.PostForm("/users/reset-password", form).Want(http.StatusOK)

	second := admin.PostForm("/users/reset-password", onceForm(t, first, "/users/reset-password", form))
	if shownSecret(first) == shownSecret(second) {
		t.Error("a second reset, from the page of the first, did nothing")
	}
	instance.Visitor().PostForm("/sign-in", url.Values{"name": {"pricing"}, "password": {shownSecret(second)}}).Want(http.StatusSeeOther)
}

func TestAFormThatCannotBeRecordedStillGetsItsOwnAnswer(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	admin := instance.Staff(access.Admin)
	testserver.Must(t, instance.DB().Exec(
		"CREATE TRIGGER refuse BEFORE INSERT ON shelflife_submissions BEGIN SELECT RAISE(FAIL, 'no writes'); END").Error)
	form := onceForm(t, admin.Get("/tokens"), "/tokens", url.Values{"name": {"typed?"}, "role": {"editor"}})
	admin.PostForm("/tokens", form).Want(http.StatusUnprocessableEntity, "typed?")
}

// An action that answers with a page leaves its address in the browser.
func TestTheAddressOfEveryActionLeadsToAPage(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	admin := instance.Staff(access.Admin)
	for _, route := range instance.Routes() {
		path := regexp.MustCompile(`:\w+`).ReplaceAllString(route.Path, "7")
		if route.Method == http.MethodPost && !strings.HasPrefix(path, "/admin/") && admin.Get(path).Status == http.StatusMethodNotAllowed {
			t.Errorf("GET %s answers 405", path)
		}
	}
	for action, page := range map[string]string{
		"/channels/7/test": "/channels/7", "/channels/test": "/channels", "/tokens/7/revoke": "/tokens",
		"/account/password": "/account", "/products/rule": "/products", "/sign-out": "/",
	} {
		if got := admin.Get(action).Want(http.StatusSeeOther).Header.Get("Location"); got != page {
			t.Errorf("GET %s leads to %s, want %s", action, got, page)
		}
	}
	admin.Get("/account").Want(http.StatusOK)
}
