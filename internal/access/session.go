package access

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/problem"
)

// SessionLifetime is how long a sign-in by password lasts.
const SessionLifetime = 7 * 24 * time.Hour

var (
	errWrongPassword = problem.Unauthenticated("wrong_password", "The name or the password is wrong.")
	// ErrSignedOut means that a session has ended, or never existed.
	ErrSignedOut = problem.Unauthenticated("signed_out", "Sign in to continue.")
)

type session struct {
	SecretHash string `gorm:"primaryKey"`
	UserID     int64
	ExpiresAt  time.Time
}

// Credentials are what someone offers to prove who they are.
type Credentials struct {
	Name     string
	Password string
	// Address is where the attempt came from, for throttling.
	Address string
}

// Verify returns the user whose credentials these are. Guessing is throttled.
func (s *Store) Verify(ctx context.Context, offered Credentials) (User, error) {
	name := userName(offered.Name)
	if validateName(name) != nil {
		return User{}, errWrongPassword
	}
	if err := s.countAttempt(ctx, name, offered.Address); err != nil {
		return User{}, err
	}
	var user User
	if err := s.db.WithContext(ctx).Where("name = ?", name).Find(&user).Error; err != nil {
		return User{}, err
	}
	if s.shutsOut(user) {
		return User{}, errPasswordsOff // whatever the password, so that guessing it is no use
	}
	if !s.passwordMatches(user, offered.Password) {
		return User{}, errWrongPassword
	}
	return user, s.forgetAttempts(ctx, name, offered.Address)
}

// SignIn verifies the credentials and returns the secret of a new session.
func (s *Store) SignIn(ctx context.Context, offered Credentials) (secret string, err error) {
	verified, err := s.Verify(ctx, offered)
	if err != nil {
		return "", err
	}
	secret = rand.Text()
	return secret, s.changeUser(ctx, verified.Name, func(tx *gorm.DB, user User) error {
		if user.PasswordHash != verified.PasswordHash {
			return errWrongPassword // changed while we were checking the old one
		}
		return s.startSession(tx, user, secret)
	})
}

func (s *Store) startSession(tx *gorm.DB, user User, secret string) error {
	now, lifetime := s.db.Now(), SessionLifetime
	if IsCompanyName(user.Name) {
		lifetime = s.SignOnLimits.Session
	}
	if err := tx.Delete(&session{}, "user_id = ? AND expires_at < ?", user.ID, now).Error; err != nil {
		return err
	}
	return tx.Create(&session{SecretHash: hashSecret(secret), UserID: user.ID, ExpiresAt: now.Add(lifetime)}).Error
}

// SignedIn returns the user of a session, or ErrSignedOut.
func (s *Store) SignedIn(ctx context.Context, secret string) (User, error) {
	var user User
	err := s.db.WithContext(ctx).
		Joins("JOIN shelflife_sessions s ON s.user_id = shelflife_users.id").
		Take(&user, "s.secret_hash = ? AND s.expires_at > ?", hashSecret(secret), s.db.Now()).Error
	if errors.Is(err, gorm.ErrRecordNotFound) || err == nil && s.shutsOut(user) {
		return User{}, ErrSignedOut
	}
	return user, err
}

// SignOut ends a session.
func (s *Store) SignOut(ctx context.Context, secret string) error {
	return s.db.WithContext(ctx).Delete(&session{SecretHash: hashSecret(secret)}).Error
}
