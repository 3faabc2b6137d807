// Package signontest runs a mock OpenID Connect provider.
package signontest

import (
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"net/url"
	"sync"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// Provider signs in whoever was queued, with no page of its own.
type Provider struct {
	*mockoidc.MockOIDC

	t      testing.TB
	mu     sync.Mutex // also keeps requests apart, for the mock's sessions have no lock
	faults map[string]http.HandlerFunc
}

// Start returns a provider that stops when the test ends.
func Start(t testing.TB) *Provider {
	t.Helper()
	mock, err := mockoidc.NewServer(nil)
	testserver.Must(t, err)
	p := &Provider{MockOIDC: mock, t: t, faults: map[string]http.HandlerFunc{}}
	testserver.Must(t, mock.AddMiddleware(p.intercept))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testserver.Must(t, err)
	testserver.Must(t, mock.Start(listener, nil))
	t.Cleanup(func() { _ = mock.Server.Close() })
	return p
}

func (p *Provider) intercept(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		if fault := p.faults[r.URL.Path]; fault != nil {
			p.mu.Unlock()
			fault(w, r)
			return
		}
		defer p.mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

// Break has fault answer for an endpoint, such as mockoidc.TokenEndpoint. nil mends it.
func (p *Provider) Break(endpoint string, fault http.HandlerFunc) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults[endpoint] = fault
}

// Flags point `shelflife serve` at the provider. The groups are named after the roles.
func (p *Provider) Flags(extra ...string) []string {
	return append([]string{
		"--oidc-issuer=" + p.Issuer(), "--oidc-client-id=" + p.ClientID, "--oidc-client-secret=" + p.ClientSecret,
		"--oidc-admins=admins", "--oidc-editors=editors", "--oidc-viewers=viewers",
	}, extra...)
}

// Authorize visits address as someone, and returns where they are sent back to.
func (p *Provider) Authorize(address string, who Person) *url.URL {
	p.t.Helper()
	p.QueueUser(who)
	request, err := http.NewRequestWithContext(p.t.Context(), http.MethodGet, address, nil)
	testserver.Must(p.t, err)
	response, err := http.DefaultTransport.RoundTrip(request)
	testserver.Must(p.t, err)
	defer response.Body.Close()
	back, err := response.Location()
	testserver.Must(p.t, err)
	return back
}

// Claims are what a provider states, by name.
type Claims = jwt.MapClaims

// Person is what the provider says of someone, whatever the scopes.
type Person struct {
	Subject string
	// Token goes into the ID token, over the usual claims. Info is the userinfo endpoint's answer.
	Token, Info Claims
}

// Member returns a person in those groups, whose subject is their name.
func Member(name string, groups ...string) Person {
	return Person{Subject: name, Token: Claims{"preferred_username": name, "groups": groups}}
}

// ID implements mockoidc.User.
func (p Person) ID() string { return p.Subject }

// Userinfo implements mockoidc.User.
func (p Person) Userinfo([]string) ([]byte, error) {
	info := Claims{"sub": p.Subject}
	maps.Copy(info, p.Info)
	return json.Marshal(info)
}

// Claims implements mockoidc.User.
func (p Person) Claims(_ []string, usual *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	all := Claims{"iss": usual.Issuer, "sub": usual.Subject, "aud": usual.Audience, "exp": usual.ExpiresAt, "nonce": usual.Nonce}
	maps.Copy(all, p.Token)
	return all, nil
}
