package app

import (
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/signon"
)

// SignOnFlags describe the company's OpenID Connect provider.
type SignOnFlags struct {
	OIDCIssuer        string        `name:"oidc-issuer" placeholder:"URL" help:"Lets people sign in with their company account, at this OpenID Connect provider."`
	OIDCClientID      string        `name:"oidc-client-id" placeholder:"ID" help:"Shelflife's client id at the provider."`
	OIDCClientSecret  string        `name:"oidc-client-secret" placeholder:"SECRET" help:"Its secret, unless it is a public client. SHELFLIFE_OIDC_CLIENT_SECRET_FILE names a file that holds it."`
	OIDCScopes        []string      `name:"oidc-scopes" default:"profile,email" help:"The scopes to ask for, besides openid. Some providers send groups only with the scope groups."`
	OIDCRoleClaim     string        `name:"oidc-role-claim" default:"groups" help:"The claim that roles come from, or a path such as realm_access.roles."`
	OIDCAdmins        []string      `name:"oidc-admins" placeholder:"VALUE" help:"Values of that claim that make someone an admin."`
	OIDCEditors       []string      `name:"oidc-editors" placeholder:"VALUE" help:"Values that make someone an editor."`
	OIDCViewers       []string      `name:"oidc-viewers" placeholder:"VALUE" help:"Values that make someone a viewer. Someone with none of these has no access."`
	OIDCSession       time.Duration `name:"oidc-session" default:"8h" help:"How long a company sign-in lasts, and so the longest that the console honours a role that was taken away."`
	OIDCTokenLifetime time.Duration `name:"oidc-token-lifetime" default:"168h" help:"How long API tokens made by a company account work after its last sign-in as an admin."`
	Passwords         bool          `default:"true" negatable:"" help:"Let people sign in by password. With --no-passwords, 'shelflife user allow-password' is the way back in."`
}

// signOnConfig is nil if there is no company sign-on.
func (f SignOnFlags) signOnConfig(consoleURL string) (*signon.Config, error) {
	switch {
	case f.OIDCIssuer == "" && !f.Passwords:
		return nil, errors.New("--no-passwords needs --oidc-issuer, or nobody could sign in")
	case f.OIDCIssuer == "" && f.OIDCClientID != "":
		return nil, errors.New("--oidc-client-id needs --oidc-issuer")
	case f.OIDCIssuer == "":
		return nil, nil
	case f.OIDCSession < time.Minute || f.OIDCSession > access.SessionLifetime:
		return nil, errors.New("--oidc-session must be from 1m to 168h")
	case f.OIDCTokenLifetime < f.OIDCSession:
		return nil, errors.New("--oidc-token-lifetime must be at least --oidc-session, or a new token could have stopped already")
	}
	config := &signon.Config{
		Issuer: f.OIDCIssuer, ClientID: f.OIDCClientID, ClientSecret: f.OIDCClientSecret,
		ConsoleURL: strings.TrimRight(consoleURL, "/"), Scopes: f.OIDCScopes, RoleClaim: f.OIDCRoleClaim,
		Roles: map[access.Role][]string{access.Admin: f.OIDCAdmins, access.Editor: f.OIDCEditors, access.Viewer: f.OIDCViewers},
	}
	return config, config.Validate()
}

// openSignOn does not contact the provider, so that its outage cannot stop a start.
func openSignOn(flags SignOnFlags, consoleURL string, log *slog.Logger) (*signon.Provider, error) {
	config, err := flags.signOnConfig(consoleURL)
	if config == nil || err != nil {
		return nil, err
	}
	return signon.New(*config, log), nil
}
