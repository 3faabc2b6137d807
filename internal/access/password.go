package access

import (
	"context"
	"crypto/rand"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"
	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

const (
	minPasswordLength = 8
	maxPasswordBytes  = 72 // all that bcrypt reads
)

// NewPassword returns 80 random bits, in groups that are easy to type.
func NewPassword() string {
	text := strings.ToLower(rand.Text())
	return strings.Join([]string{text[:4], text[4:8], text[8:12], text[12:16]}, "-")
}

// SetPassword replaces a user's password and ends all their sessions.
func (s *Store) SetPassword(ctx context.Context, actor, name, password string) error {
	return s.setPassword(ctx, actor, name, password, "")
}

// ChangeOwnPassword is SetPassword that also starts a new session, in the same
// transaction, and returns its secret.
func (s *Store) ChangeOwnPassword(ctx context.Context, name, password string) (secret string, err error) {
	secret = rand.Text()
	return secret, s.setPassword(ctx, name, name, password, secret)
}

func (s *Store) setPassword(ctx context.Context, actor, name, password, newSession string) error {
	if err := validatePassword(password); err != nil {
		return err
	}
	hash, err := s.hashPassword(password)
	if err != nil {
		return err
	}
	return s.changeUser(ctx, name, func(tx *gorm.DB, user User) error {
		if err := requireLocal(user); err != nil {
			return err
		}
		if err := tx.Model(&user).Update("password_hash", hash).Error; err != nil {
			return err
		}
		if err := tx.Delete(&session{}, "user_id = ?", user.ID).Error; err != nil {
			return err
		}
		if newSession != "" {
			if err := s.startSession(tx, user, newSession); err != nil {
				return err
			}
		}
		return recordUser(tx, actor, user.Name, i18n.Say("Changed the password of %s", user.Name))
	})
}

func validatePassword(password string) error {
	if utf8.RuneCountInString(password) < minPasswordLength || len(password) > maxPasswordBytes {
		return problem.Invalid("password_length", "A password has at least 8 characters, and at most 72 bytes.").On("password")
	}
	return nil
}

func (s *Store) hashPassword(password string) (string, error) {
	hash, err := bcrypt.GenerateFromPassword([]byte(password), s.PasswordCost)
	return string(hash), err
}

// passwordMatches takes as long for nobody as for a user, so that its timing
// does not tell which names exist.
func (s *Store) passwordMatches(user User, password string) bool {
	if user.ID == 0 {
		_, _ = s.hashPassword("nobody")
		return false
	}
	return bcrypt.CompareHashAndPassword([]byte(user.PasswordHash), []byte(password)) == nil
}
