package account

import (
	"errors"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	view "github.com/shelflife/shelflife/views/account"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
)

func (p pages) showSignIn(c echo.Context) error {
	methods, err := p.methods(c)
	if err != nil {
		return err
	}
	return console.Render(c, methods.SignIn(ui.Form{Values: c.QueryParams()}))
}

func (p pages) refuseSignIn(c echo.Context, refusal error) error {
	methods, err := p.methods(c)
	if err != nil {
		return errors.Join(refusal, err)
	}
	return console.Refuse(c, refusal, methods.SignIn)
}

// methods has Password while even one user may use theirs.
func (p pages) methods(c echo.Context) (view.Methods, error) {
	password, err := p.access.AcceptsPasswords(c.Request().Context())
	return view.Methods{Company: p.access.HasSignOn(), Password: password}, err
}

func (p pages) signIn(c echo.Context) error {
	secret, err := p.access.SignIn(c.Request().Context(), access.Credentials{
		Name: c.FormValue("name"), Password: c.FormValue("password"), Address: c.RealIP(),
	})
	if err != nil {
		return p.refuseSignIn(c, err)
	}
	console.SetSession(c, secret)
	return console.Redirect(c, console.LocalPath(c.FormValue("next")))
}

func (p pages) signOut(c echo.Context) error {
	if err := p.access.SignOut(c.Request().Context(), console.Session(c)); err != nil {
		return err
	}
	console.SetSession(c, "")
	return console.Redirect(c, "/sign-in")
}

func chooseLanguage(c echo.Context) error {
	console.SetLanguage(c, i18n.Match(c.FormValue("lang")))
	return console.Redirect(c, console.LocalPath(c.FormValue("next")))
}
