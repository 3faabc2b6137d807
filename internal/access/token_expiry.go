package access

import (
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

// Stopped reports whether a company account made the token, and is not known to be an admin still.
func (t Token) Stopped(now time.Time) bool {
	return IsCompanyName(t.CreatedBy) && (t.ExpiresAt == nil || !t.ExpiresAt.After(now))
}

var errTokenStopped = problem.Unauthenticated("token_stopped",
	"This token was made by a company account, and has stopped. It works again when its maker signs in as an admin.")

// hashExpiring hides a token from the first release, which knows of no expiry
// and would accept it for ever. No caller can send the prefix along, since an
// HTTP header cannot hold a line break.
func hashExpiring(secret string) string { return hashSecret("expiring\n" + secret) }

// tieToMaker makes a company account's new token last no longer than their role
// is believed. The lock keeps them from losing the role meanwhile.
func (s *Store) tieToMaker(tx *gorm.DB, token *Token, secret string) error {
	if !IsCompanyName(token.CreatedBy) {
		return nil
	}
	var maker User
	if err := database.ForUpdate(tx).Find(&maker, "name = ?", token.CreatedBy).Error; err != nil {
		return err
	}
	if maker.SignedOnAt == nil {
		return ErrSignedOut
	}
	token.SecretHash, token.ExpiresAt = hashExpiring(secret), new(maker.SignedOnAt.Add(s.SignOnLimits.Tokens))
	return maker.Role.Require(Admin)
}

// setTokenExpiry renews a company account's tokens or, with nil, stops them. They
// are not deleted, so that a mistake at the provider can be mended.
func setTokenExpiry(tx *gorm.DB, maker string, at *time.Time) error {
	return tx.Model(&Token{}).Where("created_by = ?", maker).Update("expires_at", at).Error
}
