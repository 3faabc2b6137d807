package app

import (
	"cmp"
	"context"
	"fmt"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/database"
)

// AccessFlags set up the first user.
type AccessFlags struct {
	AdminPassword string `placeholder:"PASSWORD" help:"The password of the user admin, on the first start only. Without it, one is generated and printed once."`
	PasswordCost  int    `default:"12" hidden:"" help:"The bcrypt cost of new passwords."`
}

// openAccess adds the user admin on the first start, and returns its password
// if that had to be generated.
func openAccess(ctx context.Context, life *lifecycle, config Config, db *database.DB) (store *access.Store, generated string, err error) {
	store = access.NewStore(db)
	store.PasswordCost = config.PasswordCost
	if config.OIDCIssuer != "" {
		store.SignOnLimits = access.SignOnLimits{Session: config.OIDCSession, Tokens: config.OIDCTokenLifetime}
		store.PasswordsOff = !config.Passwords
	}
	retain(life, db, "submissions", access.SessionLifetime, store.PruneSubmissions)

	password := cmp.Or(config.AdminPassword, access.NewPassword())
	added, err := store.AddFirstAdmin(ctx, password)
	if err != nil {
		return nil, "", fmt.Errorf("create the user admin: %w", err)
	}
	if added && config.AdminPassword == "" {
		generated = password
	}
	return store, generated, nil
}
