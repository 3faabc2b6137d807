package access

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// tokenPrefix lets people and secret scanners recognise a token.
const tokenPrefix = "slf_"

// Token lets a program call the admin API. Names may repeat, so that a token
// can be replaced before the old one is revoked.
type Token struct {
	ID   int64
	Name string
	Role Role
	// OnlyFields, if not empty, lists the only fields of a product that an Editor may change.
	OnlyFields string
	SecretHash string `json:"-"`
	CreatedBy  string
	CreatedAt  time.Time
	LastUsedAt *time.Time
	// ExpiresAt applies only to a token that a company account made. See Stopped.
	ExpiresAt *time.Time
}

// Actor is how history names the token.
func (t Token) Actor() string { return "token:" + t.Name }

// BeforeCreate stores a limited token as a viewer's. The first release knows of
// no limit, and would let an editor's change everything.
func (t *Token) BeforeCreate(*gorm.DB) error {
	if t.OnlyFields != "" {
		t.Role = Viewer
	}
	return nil
}

// AfterFind gives a limited token its role back.
func (t *Token) AfterFind(*gorm.DB) error {
	if t.OnlyFields != "" {
		t.Role = Editor
	}
	return nil
}

// CreateToken returns the secret of a new token. It cannot be read again.
func (s *Store) CreateToken(ctx context.Context, actor, name string, role Role) (secret string, err error) {
	return s.CreateLimitedToken(ctx, actor, name, role, "")
}

// CreateLimitedToken is CreateToken with a Token.OnlyFields, whose names the caller has checked.
func (s *Store) CreateLimitedToken(ctx context.Context, actor, name string, role Role, onlyFields string) (secret string, err error) {
	name = strings.TrimSpace(name)
	if err := errors.Join(validateName(name), role.validate()); err != nil {
		return "", err
	}
	what := i18n.Say("Created the token %s as %s", name, string(role))
	if onlyFields != "" {
		if role != Editor {
			return "", problem.Invalid("limit_needs_editor", "Only an editor's token can be limited to fields.").On("role")
		}
		what = i18n.Say("Created the token %s, which may change only: %s", name, onlyFields)
	}
	secret = tokenPrefix + rand.Text()
	return secret, s.db.Write(ctx, func(tx *gorm.DB) error {
		token := Token{Name: name, Role: role, OnlyFields: onlyFields, SecretHash: hashSecret(secret), CreatedBy: actor}
		if err := s.tieToMaker(tx, &token, secret); err != nil {
			return err
		}
		if err := tx.Create(&token).Error; err != nil {
			return err
		}
		return recordToken(tx, actor, name, what)
	})
}

// Tokens lists every token, newest first.
func (s *Store) Tokens(ctx context.Context) ([]Token, error) {
	var tokens []Token
	err := s.db.WithContext(ctx).Order("id DESC").Find(&tokens).Error
	return tokens, err
}

// TokensMadeBy lists the tokens that a user made, newest first. They outlast the user.
func (s *Store) TokensMadeBy(ctx context.Context, name string) ([]Token, error) {
	var tokens []Token
	err := s.db.WithContext(ctx).Order("id DESC").Find(&tokens, "created_by = ?", userName(name)).Error
	return tokens, err
}

// RevokeToken deletes a token, with effect from its next request.
func (s *Store) RevokeToken(ctx context.Context, actor string, id int64) error {
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		var token Token
		err := database.ForUpdate(tx).Take(&token, id).Error
		if errors.Is(err, gorm.ErrRecordNotFound) {
			return problem.NotFound("token_unknown", "That token has already been revoked.")
		}
		if err != nil {
			return err
		}
		if err := tx.Delete(&token).Error; err != nil {
			return err
		}
		return recordToken(tx, actor, token.Name, i18n.Say("Revoked the token %s", token.Name))
	})
}

// Authenticate returns the token that has this secret.
func (s *Store) Authenticate(ctx context.Context, secret string) (Token, error) {
	var token Token
	err := s.db.WithContext(ctx).Take(&token, "secret_hash IN (?, ?)", hashSecret(secret), hashExpiring(secret)).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return Token{}, problem.Unauthenticated("token_invalid", "Send a valid API token in the header Authorization: Bearer TOKEN.")
	}
	if err != nil {
		return Token{}, err
	}
	if token.Stopped(s.db.Now()) {
		return Token{}, errTokenStopped
	}
	s.noteUse(ctx, token)
	return token, nil
}

// noteUse writes at most once a minute. Its failure does not fail the request.
func (s *Store) noteUse(ctx context.Context, token Token) {
	now := s.db.Now()
	if token.LastUsedAt == nil || now.Sub(*token.LastUsedAt) > time.Minute {
		s.db.WithContext(ctx).Model(&token).Update("last_used_at", now)
	}
}

func recordToken(tx *gorm.DB, actor, name string, what i18n.Phrase) error {
	return audit.Record(tx, audit.Entry{Actor: actor, Area: audit.Tokens, Subject: name, What: what})
}
