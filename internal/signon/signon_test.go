package signon_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/signon"
	"github.com/shelflife/shelflife/internal/testkit/signontest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const cookie = "one browser's secret"

type claims = signontest.Claims

// A rig is a mock provider, and Shelflife as its client.
type rig struct {
	*signontest.Provider
	config signon.Config
	log    strings.Builder
	t      *testing.T
}

func newRig(t *testing.T) *rig {
	mock := signontest.Start(t)
	return &rig{Provider: mock, t: t, config: signon.Config{
		Issuer: mock.Issuer(), ClientID: mock.ClientID, ClientSecret: mock.ClientSecret, ConsoleURL: "http://127.0.0.1",
		RoleClaim: "groups", Roles: map[access.Role][]string{access.Admin: {"admins"}, access.Editor: {"editors", "pricing"}},
	}}
}

// instance is new each time, as if behind a load balancer.
func (r *rig) instance() *signon.Provider {
	return signon.New(r.config, slog.New(slog.NewTextHandler(&r.log, nil)))
}

// visit begins a sign-in, and returns the query with which the browser comes back.
func (r *rig) visit(who signontest.Person) url.Values {
	address, err := r.instance().Begin(r.t.Context(), cookie, "/products")
	testserver.Must(r.t, err)
	return r.Authorize(address, who).Query()
}

func (r *rig) finish(cookie string, query url.Values) (access.Identity, error) {
	who, _, err := r.instance().Finish(r.t.Context(), cookie, query)
	return who, err
}

func TestTheRoleComesFromTheClaim(t *testing.T) {
	r := newRig(t)
	for name, c := range map[string]struct {
		claim       string
		token, info claims
		want        access.Role
	}{
		"the strongest of several": {"groups", claims{"groups": []string{"pricing", "admins", "chess"}}, nil, access.Admin},
		"one text":                 {"role", claims{"role": "pricing"}, nil, access.Editor},
		"a path":                   {"realm.roles", claims{"realm": claims{"roles": []string{"editors"}}}, nil, access.Editor},
		"a name with dots":         {"shop.example/roles", claims{"shop.example/roles": []string{"admins"}}, nil, access.Admin},
		"only in userinfo":         {"groups", nil, claims{"groups": []string{"editors"}}, access.Editor},
		"the token wins":           {"groups", claims{"groups": []string{}}, claims{"groups": []string{"admins"}}, ""},
		"near misses":              {"groups", claims{"groups": []string{"Admins", "admins2", ""}}, nil, ""},
		"another type":             {"groups", claims{"groups": true}, nil, ""},
		"no claim":                 {"groups", claims{"roles": []string{"admins"}}, nil, ""},
	} {
		r.config.RoleClaim = c.claim
		who, next, err := r.instance().Finish(t.Context(), cookie, r.visit(signontest.Person{Subject: "7", Token: c.token, Info: c.info}))
		if want := (access.Identity{Issuer: r.Issuer(), Subject: "7", Role: c.want}); err != nil || who != want || next != "/products" {
			t.Errorf("%s: %+v, %q, %v", name, who, next, err)
		}
	}
}

func TestATokenThatIsNotForThisSignInIsRefused(t *testing.T) {
	r := newRig(t)
	for cause, who := range map[string]signontest.Person{
		"nonce":              {Subject: "7", Token: claims{"nonce": "another"}},
		"audience":           {Subject: "7", Token: claims{"aud": "wiki"}},
		"issued to the":      {Subject: "7", Token: claims{"azp": "wiki"}},
		"different provider": {Subject: "7", Token: claims{"iss": r.Addr()}},
		"expired":            {Subject: "7", Token: claims{"exp": 1}},
		"subject is empty":   {},
		"another subject":    {Subject: "7", Info: claims{"sub": "8", "groups": "admins"}},
	} {
		r.log.Reset()
		if _, err := r.finish(cookie, r.visit(who)); !problem.HasCode(err, "sign_on_failed") || !strings.Contains(r.log.String(), cause) {
			t.Errorf("%s: %v, and the log has %s", cause, err, &r.log)
		}
	}
}

func TestACodeWorksOnceAndOnlyWhereItWasAskedFor(t *testing.T) {
	r, mei := newRig(t), signontest.Member("mei", "editors")
	first, second := r.visit(mei), r.visit(mei)
	for _, other := range []string{"", "another browser's secret"} {
		if _, err := r.finish(other, first); !problem.HasCode(err, "sign_on_stale") {
			t.Errorf("with the cookie %q: %v", other, err)
		}
	}
	if _, err := r.finish(cookie, first); err != nil {
		t.Errorf("in the tab that began first: %v", err)
	}
	if _, err := r.finish(cookie, first); !problem.HasCode(err, "sign_on_failed") {
		t.Errorf("a second time: %v", err)
	}
	first.Set("code", second.Get("code"))
	if _, err := r.finish(cookie, first); !problem.HasCode(err, "sign_on_failed") || !strings.Contains(r.log.String(), "code verifier") {
		t.Errorf("PKCE did not stop another attempt's code: %v, and the log has %s", err, &r.log)
	}
	first.Set("error", "access_denied")
	if _, err := r.finish(cookie, first); !problem.HasCode(err, "sign_on_denied") {
		t.Errorf("cancelled: %v", err)
	}
}

func TestAnOutageIsToldFromARefusal(t *testing.T) {
	r := newRig(t)
	query := r.visit(signontest.Member("mei", "editors"))

	r.Break(mockoidc.TokenEndpoint, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	if _, err := r.finish(cookie, query); !problem.HasCode(err, "sign_on_unavailable") {
		t.Errorf("502: %v", err)
	}

	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	r.Break(mockoidc.TokenEndpoint, func(_ http.ResponseWriter, request *http.Request) {
		giveUp()
		_, _ = io.Copy(io.Discard, request.Body)
		<-request.Context().Done()
	})
	if _, _, err := r.instance().Finish(ctx, cookie, query); !problem.HasCode(err, "sign_on_unavailable") {
		t.Errorf("a stall: %v", err)
	}

	r.Break(mockoidc.TokenEndpoint, nil)
	r.config.ClientSecret = "mistyped"
	_, err := r.finish(cookie, query)
	if log := r.log.String(); !problem.HasCode(err, "sign_on_failed") || !strings.Contains(log, "invalid_client") || strings.Contains(log, "mistyped") {
		t.Errorf("a wrong secret: %v, and the log has %s", err, log)
	}
}
