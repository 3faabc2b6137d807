package account

import (
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	view "github.com/shelflife/shelflife/views/account"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
)

func (p pages) showUsers(c echo.Context) error {
	return p.usersPage(c, view.Secret{}, nil)
}

func (p pages) addUser(c echo.Context) error {
	secret := view.Secret{Name: c.FormValue("name"), Value: access.NewPassword()}
	err := p.access.AddUser(c.Request().Context(), console.Actor(c), secret.Name, access.Role(c.FormValue("role")), secret.Value)
	return p.usersPage(c, secret, err)
}

func (p pages) resetPassword(c echo.Context) error {
	secret := view.Secret{Name: c.FormValue("user"), Value: access.NewPassword()}
	err := p.access.SetPassword(c.Request().Context(), console.Actor(c), secret.Name, secret.Value)
	return p.usersPage(c, secret, err)
}

func (p pages) setRole(c echo.Context) error {
	name := c.FormValue("user")
	if err := p.access.SetRole(c.Request().Context(), console.Actor(c), name, access.Role(c.FormValue("new_role"))); err != nil {
		return p.usersPage(c, view.Secret{}, err)
	}
	next := "/users"
	if name == console.Actor(c) {
		next = "/account" // they may have just lost this page
	}
	return console.Done(c, next, i18n.Say("The role of %s has been saved.", name))
}

// removeUser goes on to the user's tokens, if there are any: they are not revoked.
func (p pages) removeUser(c echo.Context) error {
	ctx, name := c.Request().Context(), c.FormValue("user")
	if err := p.access.RemoveUser(ctx, console.Actor(c), name); err != nil {
		return p.usersPage(c, view.Secret{}, err)
	}
	tokens, err := p.access.TokensMadeBy(ctx, name)
	if err != nil {
		return err
	}
	next := "/users"
	if len(tokens) > 0 {
		next = "/users/tokens?" + url.Values{"user": {name}}.Encode()
	}
	return console.Done(c, next, i18n.Say("%s has been removed and signed out.", name))
}

// usersPage shows a new password in the answer itself, so no URL or cookie holds it.
func (p pages) usersPage(c echo.Context, secret view.Secret, refusal error) error {
	users, err := p.access.Users(c.Request().Context())
	if err != nil {
		return err
	}
	methods := view.Methods{Company: p.access.HasSignOn(), Password: !p.access.PasswordsOff}
	if refusal != nil {
		return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return methods.Users(users, form, view.Secret{}) })
	}
	return console.Render(c, methods.Users(users, view.BlankForm(), secret))
}
