package account

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	view "github.com/shelflife/shelflife/views/account"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

func (p pages) showTokens(c echo.Context) error {
	return p.tokensPage(c, view.Secret{}, nil)
}

func (p pages) createToken(c echo.Context) error {
	name, role := c.FormValue("name"), access.Role(c.FormValue("role"))
	var only catalog.Fields
	for field := range catalog.EveryField().Each() {
		if c.FormValue(view.FieldBox(field)) != "" {
			only |= field
		}
	}
	secret, err := p.access.CreateLimitedToken(c.Request().Context(), console.Actor(c), name, role, only.String())
	return p.tokensPage(c, view.Secret{Name: name, Value: secret}, err)
}

func (p pages) revokeToken(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if err := p.access.RevokeToken(c.Request().Context(), console.Actor(c), id); err != nil {
		return p.tokensPage(c, view.Secret{}, err)
	}
	return console.Done(c, "/tokens", i18n.Say("The token has been revoked."))
}

func (p pages) tokensPage(c echo.Context, secret view.Secret, refusal error) error {
	tokens, err := p.access.Tokens(c.Request().Context())
	if err != nil {
		return err
	}
	if refusal != nil {
		return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return view.Tokens(tokens, form, view.Secret{}) })
	}
	return console.Render(c, view.Tokens(tokens, view.BlankForm(), secret))
}
