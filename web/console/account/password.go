package account

import (
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	view "github.com/shelflife/shelflife/views/account"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
)

func (p pages) showAccount(c echo.Context) error {
	user, err := p.access.SignedIn(c.Request().Context(), console.Session(c))
	if err != nil {
		return err
	}
	if user.SignedOnAt != nil {
		return console.Render(c, view.CompanyAccount(*user.SignedOnAt))
	}
	return console.Render(c, view.Account(ui.Form{}))
}

// changePassword ends every session, and gives this browser a new one.
func (p pages) changePassword(c echo.Context) error {
	ctx := c.Request().Context()
	own := access.Credentials{Name: console.Actor(c), Password: c.FormValue("current"), Address: c.RealIP()}
	_, err := p.access.Verify(ctx, own)
	if problem.HasCode(err, "wrong_password") {
		err = problem.Invalid("wrong_password", "That is not your current password.").On("current")
	}
	if err != nil {
		return console.Refuse(c, err, view.Account)
	}

	secret, err := p.access.ChangeOwnPassword(ctx, own.Name, c.FormValue("password"))
	if err != nil {
		return console.Refuse(c, err, view.Account)
	}
	console.SetSession(c, secret)
	return console.Done(c, "/account", i18n.Say("Your password has been changed, and your other browsers signed out."))
}
