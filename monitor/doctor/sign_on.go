package doctor

import (
	"context"
	"slices"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/signon"
)

func (c *checker) checkSignOn(ctx context.Context) {
	if c.SignOn == nil {
		return
	}
	c.subject = "Company sign-on"
	if c.SignOn.ConsoleURL == "" {
		c.warn("The provider will send people back to the console's listener, whose address only this host may know.", "Give --console-url.")
	}
	if len(c.SignOn.Roles[access.Admin]) == 0 {
		c.warn("No company account can be an admin.", "Give --oidc-admins, unless admins are to use passwords.")
	}

	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	findings, err := signon.Examine(ctx, *c.SignOn)
	if err != nil {
		c.fail(err.Error(), "Check that --oidc-issuer is exactly the provider's issuer, and that this host can reach it. "+
			"With --no-passwords, `shelflife user allow-password` lets an admin in meanwhile.")
		return
	}
	c.pass("The provider answers as " + c.SignOn.Issuer + ", and publishes its signing keys.")
	if findings.RefusesClient {
		c.fail("It refuses the client "+c.SignOn.ClientID+".", "Check --oidc-client-id and --oidc-client-secret.")
	} else {
		c.pass("It does not refuse the client's id and secret. Only a sign-in tests the redirect address, " + c.SignOn.RedirectURL() + ", and the roles.")
	}
	if !slices.Contains(findings.PKCEMethods, "S256") {
		c.warn("It does not say that it checks PKCE with S256.", "Switch PKCE on at the provider.")
	}
	for _, scope := range c.SignOn.Scopes {
		if scope != "" && findings.Scopes != nil && !slices.Contains(findings.Scopes, scope) {
			c.warn("It does not list the scope "+scope+".", "Add the scope at the provider, or take it out of --oidc-scopes.")
		}
	}
}
