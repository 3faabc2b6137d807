package account

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/signon"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
)

type signOnPages struct {
	pages
	provider *signon.Provider
}

// MountSignOn adds the way to the company's provider, and the way back.
func MountSignOn(router *console.Router, store *access.Store, provider *signon.Provider) {
	p := signOnPages{pages{access: store}, provider}
	router.Public(http.MethodGet, "/sign-in/company", p.beginSignOn)
	router.Public(http.MethodGet, signon.CallbackPath, p.finishSignOn)
}

// beginSignOn is reached by a link. The content security policy would not let a
// form be redirected to the provider.
func (p signOnPages) beginSignOn(c echo.Context) error {
	// Keeping the secret keeps the sign-ins of other tabs valid.
	secret, next := cmp.Or(console.SignOnSecret(c), rand.Text()), console.LocalPath(c.QueryParam("next"))
	address, err := p.provider.Begin(c.Request().Context(), secret, next)
	if err != nil {
		return p.refuseSignOn(c, next, err)
	}
	console.SetSignOnSecret(c, secret, signon.AttemptLifetime)
	return console.Redirect(c, address)
}

// finishSignOn comes from another site by design. The state stands in for the check of its origin.
func (p signOnPages) finishSignOn(c echo.Context) error {
	ctx := c.Request().Context()
	who, next, err := p.provider.Finish(ctx, console.SignOnSecret(c), c.QueryParams())
	if err != nil {
		return p.refuseSignOn(c, next, err)
	}
	secret, err := p.access.SignOn(ctx, who)
	if err != nil {
		return p.refuseSignOn(c, next, err)
	}
	console.SetSession(c, secret)
	return console.Redirect(c, console.LocalPath(next))
}

// refuseSignOn shows the sign-in page, with nothing on it that leads back to this address.
func (p signOnPages) refuseSignOn(c echo.Context, next string, err error) error {
	request := c.Request()
	request.Form = url.Values{"next": {console.LocalPath(next)}}
	ui.ViewerOf(request.Context()).URL = "/sign-in?" + request.Form.Encode()
	return p.refuseSignIn(c, err)
}
