package app

import (
	"cmp"
	"context"
	"fmt"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/web/console/account"
)

// AccessFlags set up the first user.
type AccessFlags struct {
	AdminPassword string `placeholder:"PASSWORD" help:"The password of the user admin, on the first start only. Without it, one is generated and printed once."`
	PasswordCost  int    `default:"12" hidden:"" help:"The bcrypt cost of new passwords."`
}

type accessPart struct {
	access            *access.Store
	generatedPassword string
}

func (a *App) openAccess(context.Context) error {
	a.access = access.NewStore(a.db)
	a.access.PasswordCost = a.config.PasswordCost
	return nil
}

// mountAccount comes after every step that can fail, so that a generated
// password is not stored and then never printed.
func (a *App) mountAccount(ctx context.Context) error {
	account.Mount(a.console, a.access)

	password := cmp.Or(a.config.AdminPassword, access.NewPassword())
	added, err := a.access.AddFirstAdmin(ctx, password)
	if err != nil {
		return fmt.Errorf("create the user admin: %w", err)
	}
	if added && a.config.AdminPassword == "" {
		a.generatedPassword = password
	}
	return nil
}

// Access returns the store of users and tokens.
func (a *App) Access() *access.Store { return a.access }
