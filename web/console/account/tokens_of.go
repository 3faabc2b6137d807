package account

import (
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	view "github.com/shelflife/shelflife/views/account"
	"github.com/shelflife/shelflife/web/console"
)

func (p pages) showTokensOf(c echo.Context) error {
	name := c.QueryParam("user")
	tokens, err := p.access.TokensMadeBy(c.Request().Context(), name)
	if err != nil {
		return err
	}
	if len(tokens) == 0 {
		return console.Redirect(c, "/users")
	}
	return console.Render(c, view.TokensOf(name, tokens))
}

func (p pages) revokeTicked(c echo.Context) error {
	revoked := 0
	for _, ticked := range c.Request().Form["token"] {
		id, _ := strconv.ParseInt(ticked, 10, 64) // anything else names no token
		err := p.access.RevokeToken(c.Request().Context(), console.Actor(c), id)
		if err == nil {
			revoked++
		} else if !problem.HasCode(err, "token_unknown") {
			return err
		}
	}
	return console.Done(c, "/users", i18n.Say("Tokens revoked: %s.", strconv.Itoa(revoked)))
}
