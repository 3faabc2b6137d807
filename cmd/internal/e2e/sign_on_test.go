package e2e

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/shelflife/shelflife/cmd/internal/app"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/signontest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// signOn returns a new visitor who has been to the provider as someone, and back.
func signOn(instance *apptest.Instance, provider *signontest.Provider, who signontest.Person) *apptest.Client {
	visitor := instance.Visitor()
	address := visitor.Get("/sign-in/company").Want(http.StatusSeeOther).Header.Get("Location")
	visitor.Get(provider.Authorize(address, who).RequestURI()).Want(http.StatusSeeOther)
	return visitor
}

func TestACompanyAccountIsNoSecondPersonToItself(t *testing.T) {
	t.Parallel()
	provider := signontest.Start(t)
	instance := apptest.Embedded(t).Seed(1).Start(provider.Flags("--approval=all")...)
	ctx, store, shown := t.Context(), instance.Access(), url.Values{"attempt": {"1"}}
	maker := signontest.Member("admin", "admins")
	signOn(instance, provider, maker)
	secret, err := store.CreateToken(ctx, "sso:admin", "erp", access.Editor)
	testserver.Must(t, err)
	erp := apptest.NewClient(t, instance.ConsoleListenerURL()).With("Authorization", "Bearer "+secret)
	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "price": "12.50"}], "confirm": true}`).Want(http.StatusAccepted, `"id":1,`)
	signOn(instance, provider, maker).PostForm("/products/new", url.Values{"sku": {"FORM"}, "name": {"Form"}, "price": {"5"}, "currency": {"CNY"}}).Want(http.StatusSeeOther)

	// Neither a removal, a new name at the provider nor their local account makes them someone else.
	testserver.Must(t, store.RemoveUser(ctx, "admin", "sso:admin"))
	erp.Get("/admin/v1/batches/1").Want(http.StatusUnauthorized, "token_stopped")
	maker.Token["preferred_username"] = "renamed"
	renamed, local, colleague := signOn(instance, provider, maker), instance.Staff(access.Admin), signOn(instance, provider, signontest.Member("mei", "editors"))
	for _, batch := range []string{"/batches/1", "/batches/2"} {
		renamed.PostForm(batch+"/approve", shown).Want(http.StatusForbidden, "made its token")
		local.PostForm(batch+"/approve", shown).Want(http.StatusForbidden, "made its token")
		colleague.PostForm(batch+"/approve", shown).Want(http.StatusSeeOther)
		erp.Get("/admin/v1"+batch+"?wait=30s").Want(http.StatusOK, `"decided_by":"sso:mei"`)
	}
}

func TestAProviderThatStallsHoldsUpOnlyNewSignIns(t *testing.T) {
	t.Parallel()
	provider, asked, released := signontest.Start(t), make(chan struct{}), make(chan struct{})
	provider.Break(mockoidc.DiscoveryEndpoint, func(w http.ResponseWriter, _ *http.Request) {
		close(asked)
		select {
		case <-released:
		case <-t.Context().Done():
		}
		w.WriteHeader(http.StatusBadGateway)
	})
	instance := apptest.Embedded(t).Seed(1).Start(provider.Flags()...)
	admin, erp := instance.Staff(access.Admin), instance.Machine(access.Viewer)

	waiting := make(chan *apptest.Response)
	go func() {
		defer close(waiting)
		waiting <- instance.Visitor().Get("/sign-in/company")
	}()
	<-asked
	instance.Price(1)
	admin.Get("/products").Want(http.StatusOK)
	erp.Get("/admin/v1/products/1").Want(http.StatusOK)
	instance.Visitor().Get("/sign-in").Want(http.StatusOK, "company account")
	close(released)
	(<-waiting).Want(http.StatusServiceUnavailable, "cannot be reached")

	provider.Break(mockoidc.DiscoveryEndpoint, nil)
	signOn(instance, provider, signontest.Member("mei", "viewers")).Get("/account").Want(http.StatusOK, "sso:mei", "Viewer")
}

func TestDoctorChecksSignOn(t *testing.T) {
	t.Parallel()
	provider, site := signontest.Start(t), apptest.Embedded(t)
	for flag, want := range map[string]string{
		"--oidc-scopes=groups":                        "Failed: 0",
		"--oidc-scopes=roles":                         "warn  It does not list the scope roles",
		"--console-url=":                              "Fix: Give --console-url",
		"--oidc-client-secret=mistyped":               "FAIL  It refuses the client",
		"--oidc-issuer=" + provider.Issuer() + "/":    "FAIL  oidc: issuer",
		"--oidc-issuer=" + provider.Addr() + "/wrong": "FAIL  404",
		"--oidc-issuer=login.example":                 "must be an https address",
		"--oidc-client-id=":                           "needs --oidc-client-id",
		"--oidc-session=0s":                           "must be from 1m to 168h",
		"--oidc-token-lifetime=1h":                    "must be at least --oidc-session",
		"--oidc-issuer=":                              "--no-passwords needs --oidc-issuer",
	} {
		var config app.DoctorConfig
		_, err := kong.Must(&config).Parse(slices.Concat(site.Flags, provider.Flags("--no-passwords", "--console-url=http://127.0.0.1", flag)))
		testserver.Must(t, err)
		var said strings.Builder
		if report, err := config.Examine(t.Context()); err != nil {
			said.WriteString(err.Error())
		} else {
			report.Print(&said)
		}
		if !strings.Contains(said.String(), want) {
			t.Errorf("with %s, doctor does not say %q:\n%s", flag, want, &said)
		}
	}
}
