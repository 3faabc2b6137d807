// Package signon asks the company's OpenID Connect provider who someone is, by
// the authorization code flow with PKCE. It stores nothing.
package signon

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/shelflife/shelflife/internal/access"
)

// CallbackPath is where on the console the provider sends people back to.
const CallbackPath = "/sign-in/callback"

// Config describes the provider, and Shelflife as its client.
type Config struct {
	Issuer   string
	ClientID string
	// ClientSecret is empty for a public client.
	ClientSecret string
	ConsoleURL   string
	// Scopes are asked for besides openid.
	Scopes []string
	// RoleClaim names a claim, or is a path with dots to one within another.
	RoleClaim string
	// Roles has the values of that claim that give each role.
	Roles map[access.Role][]string
}

// Validate asks nothing of the provider.
func (c Config) Validate() error {
	switch {
	case !isProtected(c.Issuer):
		return errors.New("--oidc-issuer must be an https address, such as https://login.example.com; http is for loopback only")
	case c.ClientID == "":
		return errors.New("--oidc-issuer needs --oidc-client-id")
	case c.RoleClaim == "":
		return errors.New("--oidc-role-claim must name a claim")
	case len(c.Roles[access.Viewer])+len(c.Roles[access.Editor])+len(c.Roles[access.Admin]) == 0:
		return errors.New("nobody would get a role: give --oidc-admins, --oidc-editors or --oidc-viewers")
	}
	return nil
}

// RedirectURL is the address to register at the provider.
func (c Config) RedirectURL() string { return c.ConsoleURL + CallbackPath }

// isProtected reports whether what is sent to address is safe from the network.
func isProtected(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	loopback := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	return u.Scheme == "https" || u.Scheme == "http" && loopback
}

// describe shortens an error that may quote a whole page, or the secret that was sent.
func (c Config) describe(err error) string {
	text := err.Error()
	if c.ClientSecret != "" {
		text = strings.ReplaceAll(text, c.ClientSecret, "[secret]")
	}
	return fmt.Sprintf("%.400s", text)
}
