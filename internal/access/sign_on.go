package access

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// signOnActor is how history names what the provider decided.
const signOnActor = "system:company sign-on"

// namingAttempts bounds how often a newcomer can lose a name to another at the same moment.
const namingAttempts = 5

// SignOnLimits say for how long a role is believed after the provider stated it.
type SignOnLimits struct {
	// Session is how long a sign-in lasts.
	Session time.Duration
	// Tokens is how long the tokens that an admin made go on working.
	Tokens time.Duration
}

// HasSignOn reports whether people can sign in with a company account.
func (s *Store) HasSignOn() bool { return s.SignOnLimits != SignOnLimits{} }

// SignOn records what the provider has just said of someone, and returns the
// secret of a new session. Someone who has no role loses what access they had.
func (s *Store) SignOn(ctx context.Context, who Identity) (secret string, err error) {
	secret = rand.Text()
	for range namingAttempts {
		err = s.db.Write(ctx, func(tx *gorm.DB) error { return s.signOn(tx, who, secret) })
		if !errors.Is(err, gorm.ErrDuplicatedKey) {
			break
		}
	}
	if err != nil {
		return "", err
	}
	if who.Role == "" {
		return "", problem.Forbidden("no_role", "Your company account has no role in Shelflife. Ask whoever manages company accounts for one.")
	}
	return secret, nil
}

func (s *Store) signOn(tx *gorm.DB, who Identity, secret string) (err error) {
	var known identity
	if err := database.ForUpdate(tx).Find(&known, "digest = ?", who.digest()).Error; err != nil {
		return err
	}
	name, now := known.Name, s.db.Now()
	if name == "" {
		if who.Role == "" {
			return nil // a stranger leaves no row
		}
		if name, err = assignName(tx, who); err != nil {
			return err
		}
	}
	user, err := takeRole(tx, name, who.Role)
	if err != nil {
		return err
	}
	var tokensExpire *time.Time
	if who.Role == Admin { // only an admin may make them
		tokensExpire = new(now.Add(s.SignOnLimits.Tokens))
	}
	if err := setTokenExpiry(tx, name, tokensExpire); err != nil || who.Role == "" {
		return err
	}
	if err := tx.Model(&user).Update("signed_on_at", now).Error; err != nil {
		return err
	}
	return s.startSession(tx, user, secret)
}

// takeRole adds, changes or removes the user, so that they have the provider's role.
func takeRole(tx *gorm.DB, name string, role Role) (user User, err error) {
	if err := database.ForUpdate(tx).Find(&user, "name = ?", name).Error; err != nil || user.Role == role {
		return user, err
	}
	var what i18n.Phrase
	switch {
	case role == "":
		what = i18n.Say("Removed the user %s, who no longer has a role at the provider", name)
		err = tx.Delete(&user).Error
	case user.ID == 0:
		what = i18n.Say("Added the user %s as %s", name, string(role))
		user = User{Name: name, Role: role}
		err = tx.Create(&user).Error
	default:
		what = i18n.Say("Changed the role of %s from %s to %s", name, string(user.Role), string(role))
		err = tx.Model(&user).Update("role", role).Error
	}
	if err != nil {
		return user, err
	}
	return user, recordUser(tx, signOnActor, name, what)
}

// requireLocal refuses to change what the provider decides.
func requireLocal(user User) error {
	if IsCompanyName(user.Name) {
		return problem.Conflict("company_account", "%s is a company account. Its role and password are changed at the company's provider.", user.Name)
	}
	return nil
}
