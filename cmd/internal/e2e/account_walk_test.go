package e2e

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/i18n"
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
		b.Follow("button.primary")
		token := b.Text("#secret")
		b.Inspect("tokens-phone")
		if _, err := instance.Access().Authenticate(t.Context(), token); err != nil {
			t.Errorf("the new token does not work: %v", err)
		}
		b.Follow("button.danger")
		if _, err := instance.Access().Authenticate(t.Context(), token); err == nil {
			t.Error("the revoked token still works")
		}
	})
}
