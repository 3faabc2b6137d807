package access

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// maxPasswordAllowance keeps an exception from becoming a forgotten way in.
const maxPasswordAllowance = 24 * time.Hour

var errPasswordsOff = problem.Forbidden("passwords_off", "Passwords are switched off. People sign in with their company account.")

// AllowPassword lets one user in by password for a while, on instances that
// have PasswordsOff. A duration of 0 ends that.
func (s *Store) AllowPassword(ctx context.Context, actor, name string, duration time.Duration) (until time.Time, err error) {
	if duration < 0 || duration > maxPasswordAllowance {
		return until, problem.Invalid("allowance_invalid", "A password can be allowed for 0 to 24 hours.").On("for")
	}
	until = s.db.Now().Add(duration)
	return until, s.changeUser(ctx, name, func(tx *gorm.DB, user User) error {
		if err := requireLocal(user); err != nil {
			return err
		}
		// A session from before passwords were switched off must not come back.
		if !user.PasswordAllowed(s.db.Now()) {
			if err := tx.Delete(&session{}, "user_id = ?", user.ID).Error; err != nil {
				return err
			}
		}
		if err := tx.Model(&user).Update("password_until", until).Error; err != nil {
			return err
		}
		return recordUser(tx, actor, user.Name, i18n.Say("Allowed %s to sign in by password for %s", user.Name, duration.String()))
	})
}

// AcceptsPasswords reports whether anyone can sign in by password now.
func (s *Store) AcceptsPasswords(ctx context.Context) (bool, error) {
	if !s.PasswordsOff {
		return true, nil
	}
	var allowed int64
	err := s.db.WithContext(ctx).Model(&User{}).Where("password_until > ?", s.db.Now()).Count(&allowed).Error
	return allowed > 0, err
}

// PasswordAllowed reports whether AllowPassword is in force for the user.
func (u User) PasswordAllowed(now time.Time) bool {
	return u.PasswordUntil != nil && u.PasswordUntil.After(now)
}

func (s *Store) shutsOut(user User) bool {
	return s.PasswordsOff && !IsCompanyName(user.Name) && !user.PasswordAllowed(s.db.Now())
}
