package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestAnAdminManagesUsersAndTokens(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		instance := apptest.Embedded(t).Start()
		b := apptest.OpenBrowser(t, instance.ConsoleURL(), lang)

		b.Visit("/users")
		b.Type("[name=name]", " Admin")
		b.Type("[name=password]", "wrong")
		b.Follow("button.primary")
		b.See(".notice", b.Sprintf("The name or the password is wrong."))
		b.Inspect("sign-in")
		b.Type("[name=password]", apptest.Password)
		b.Follow("button.primary")
		b.See("h1", b.Sprintf("Users"))

		b.Type("[name=name]", "pricing")
		b.Follow("button.primary")
		password := b.Text("#secret")
		b.Inspect("users")
		colleague := instance.Visitor()
		colleague.PostForm("/sign-in", url.Values{"name": {"pricing"}, "password": {password}}).Want(http.StatusSeeOther)
		colleague.Get("/account").Want(http.StatusOK, "Editor")
		b.Follow("button.danger")
		colleague.Get("/account").Want(http.StatusSeeOther)

		b.Phone()
		b.Click(".menu-button")
		b.Follow(`#menu [href="/tokens"]`)
		b.Type("[name=name]", "erp")
		b.Click("form summary")
		b.Click("[name=only_name]")
		b.Click("[name=only_status]")
		b.Inspect("token-fields-phone")
		b.Follow("button.primary")
		token := b.Text("#secret")
		b.Inspect("tokens-phone")
		if made, err := instance.Access().Authenticate(t.Context(), token); err != nil || made.OnlyFields != "name, status" {
			t.Errorf("the new token is %+v: %v", made, err)
		}
		b.Follow("button.danger")
		if _, err := instance.Access().Authenticate(t.Context(), token); err == nil {
			t.Error("the revoked token still works")
		}
	})
}

func TestRemovingAUserOffersToRevokeTheirTokens(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	ctx, store, leaver := t.Context(), instance.Access(), strings.Repeat("w", 51)+"@shop.example"
	testserver.Must(t, store.AddUser(ctx, "admin", leaver, access.Admin, apptest.Password))
	secrets := map[string]string{}
	for name, maker := range map[string]string{"erp": leaver, "checkout": leaver, "pim": "admin"} {
		var err error
		secrets[name], err = store.CreateToken(ctx, maker, name, access.Editor)
		testserver.Must(t, err)
	}
	b := instance.Browse(access.Admin, i18n.English)
	// A day later, times are shown with their date.
	testserver.Must(t, instance.DB().Exec("UPDATE shelflife_users SET created_at = ?", instance.DB().Now().AddDate(0, 0, -1)).Error)
	for _, page := range []string{"tokens", "audit", "users"} {
		b.Visit("/" + page)
		for screen, resize := range map[string]func(){"phone": b.Phone, "desktop": b.Desktop} {
			resize()
			b.Screenshot("long-name-" + page + "-" + screen)
			if apptest.Eval[bool](b, `{ const table = document.querySelector(".table-scroll"); table.scrollWidth > table.clientWidth }`) {
				t.Errorf("on a %s, a long name pushes part of the %s page out of sight", screen, page)
			}
		}
	}

	b.Follow("button.danger")
	b.See(".notice", "has been removed")
	b.Inspect("tokens-of-removed-user")
	b.Wait(`[...document.querySelectorAll("label.check")].find((label) => label.innerText.includes("checkout")).click() ?? true`)
	b.Follow("button.danger")
	b.See(".notice", "Tokens revoked: 1.")
	for name, secret := range secrets {
		if _, err := store.Authenticate(ctx, secret); (err != nil) != (name == "erp") {
			t.Errorf("the token %s: %v", name, err)
		}
	}
}

// The page polls with the old session until the answer brings the new one.
func TestChangingYourOwnPasswordKeepsYouSignedIn(t *testing.T) {
	t.Parallel()
	console, err := url.Parse(apptest.Embedded(t).Start().ConsoleListenerURL())
	testserver.Must(t, err)
	proxy, signedOutPolls := httputil.NewSingleHostReverseProxy(console), make(chan struct{}, 100)
	proxy.ModifyResponse = func(answer *http.Response) error {
		if answer.Header.Get("HX-Redirect") != "" {
			signedOutPolls <- struct{}{}
		}
		for polls := 0; answer.Request.URL.Path == "/account/password" && polls < 2; polls++ {
			select {
			case <-signedOutPolls:
			case <-answer.Request.Context().Done():
			}
		}
		return nil
	}
	slow := httptest.NewServer(proxy)
	t.Cleanup(slow.Close)

	b := apptest.OpenBrowser(t, slow.URL, i18n.English)
	b.Visit("/account")
	b.Type("[name=name]", "admin")
	b.Type("[name=password]", apptest.Password)
	b.Follow("button.primary")
	b.Type("[name=current]", apptest.Password)
	b.Type("[name=password]", "a new password")
	b.Follow("button.primary")
	b.See(".notice", "Your password has been changed")
	b.See("h1", "admin")
}
