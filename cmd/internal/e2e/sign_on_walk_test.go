package e2e

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/signontest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestAnAdminSignsOnAndLosesTheRole(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		provider := signontest.Start(t)
		instance := apptest.Embedded(t).Start(provider.Flags("--no-passwords")...)
		b := apptest.OpenBrowser(t, instance.ConsoleURL(), lang)

		b.Visit("/tokens")
		b.Wait(`!document.querySelector("[name=password]")`)
		b.Inspect("sign-on")
		provider.QueueUser(signontest.Member("mei.chen@shop.example", "admins"))
		b.Follow("#company")
		b.Type("[name=name]", "erp")
		b.Follow("button.primary")
		b.Inspect("sign-on-tokens")

		b.Phone()
		b.Visit("/account")
		b.See("h1", "sso:mei.chen@shop.example")
		b.Inspect("sign-on-account-phone")
		provider.QueueUser(signontest.Member("mei.chen@shop.example"))
		b.Follow(`[href^="/sign-in/company"]`)
		b.See(".notice", b.Sprintf("Your company account has no role in Shelflife. Ask whoever manages company accounts for one."))

		signOn(instance, provider, signontest.Member("li.wei@shop.example", "editors"))
		_, err := instance.Access().AllowPassword(t.Context(), "test", "admin", time.Hour)
		testserver.Must(t, err)
		b.Visit("/users")
		b.Inspect("sign-on-or-password-phone")
		b.Type("[name=name]", "admin")
		b.Type("[name=password]", apptest.Password)
		b.Follow(`[action="/sign-in"] button`)
		b.See("tbody th", "sso:li.wei@shop.example")
		b.Inspect("sign-on-users-phone")
		b.Visit("/tokens")
		b.See(".badge", b.Sprintf("Token stopped"))
		b.Inspect("sign-on-token-stopped-phone")
	})
}
