// Package access decides who is calling: people by password or company sign-on
// and then by session, machines by token. It stores only hashes of their secrets.
package access

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

// DefaultPasswordCost is the bcrypt cost: about a quarter of a second a guess.
const DefaultPasswordCost = 12

const maxNameLength = 64

// Store keeps users, sessions and tokens.
type Store struct {
	// PasswordCost is the bcrypt cost of new passwords. Tests lower it.
	PasswordCost int
	// SignOnLimits is zero if there is no company sign-on.
	SignOnLimits SignOnLimits
	// PasswordsOff shuts out local users, signed in or not, except by AllowPassword.
	PasswordsOff bool

	db *database.DB
}

// NewStore returns a Store on db.
func NewStore(db *database.DB) *Store {
	return &Store{db: db, PasswordCost: DefaultPasswordCost}
}

// hashSecret needs no salt or stretching: these secrets are 128 random bits.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// validateName allows no colon, so no user can pass for "token:erp" in history.
func validateName(name string) error {
	if name == "" || utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, forbiddenInName) {
		return problem.Invalid("name_invalid", "A name has 1 to 64 characters: letters, digits, spaces and . - _ @ +").On("name")
	}
	return nil
}

func forbiddenInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" .-_@+", r)
}
