package access

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// FirstAdmin is the name of the user that the first start creates.
const FirstAdmin = "admin"

// User is a person who signs in to the console.
type User struct {
	ID           int64
	Name         string
	Role         Role
	PasswordHash string `json:"-"`
	CreatedAt    time.Time
	// SignedOnAt is when the provider last stated a company account's role.
	SignedOnAt *time.Time
	// PasswordUntil is when AllowPassword ends.
	PasswordUntil *time.Time
}

// userName ignores case and stray spaces, as people who type a name expect.
func userName(typed string) string {
	return strings.ToLower(strings.TrimSpace(typed))
}

// Users lists everyone, by name.
func (s *Store) Users(ctx context.Context) ([]User, error) {
	var users []User
	err := s.db.WithContext(ctx).Order("name").Find(&users).Error
	return users, err
}

// AddUser creates a user.
func (s *Store) AddUser(ctx context.Context, actor, name string, role Role, password string) error {
	name = userName(name)
	if err := errors.Join(validateName(name), role.validate(), validatePassword(password)); err != nil {
		return err
	}
	hash, err := s.hashPassword(password)
	if err != nil {
		return err
	}
	err = s.db.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Create(&User{Name: name, Role: role, PasswordHash: hash}).Error; err != nil {
			return err
		}
		return recordUser(tx, actor, name, i18n.Say("Added the user %s as %s", name, string(role)))
	})
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return problem.Conflict("user_exists", "There is already a user named %s.", name).On("name")
	}
	return err
}

// AddFirstAdmin creates the user FirstAdmin if there is no admin yet, and
// reports whether it did. Of instances that start together, one does.
func (s *Store) AddFirstAdmin(ctx context.Context, password string) (added bool, err error) {
	var admins int64
	if err := s.db.WithContext(ctx).Model(&User{}).Where("role = ?", Admin).Count(&admins).Error; err != nil || admins > 0 {
		return false, err
	}
	err = s.AddUser(ctx, "system:first start", FirstAdmin, Admin, password)
	if problem.HasCode(err, "user_exists") {
		return false, nil
	}
	return err == nil, err
}

// SetRole changes a user's role, with effect from their next request.
func (s *Store) SetRole(ctx context.Context, actor, name string, role Role) error {
	if err := role.validate(); err != nil {
		return err
	}
	return s.changeUser(ctx, name, func(tx *gorm.DB, user User) error {
		if err := requireLocal(user); err != nil || user.Role == role {
			return err
		}
		if err := keepAnAdmin(tx, user); err != nil {
			return err
		}
		if err := tx.Model(&User{ID: user.ID}).Update("role", role).Error; err != nil {
			return err
		}
		return recordUser(tx, actor, user.Name, i18n.Say("Changed the role of %s from %s to %s", user.Name, string(user.Role), string(role)))
	})
}

// RemoveUser deletes a user and ends their sessions. History keeps the name.
// A company account's tokens stop too.
func (s *Store) RemoveUser(ctx context.Context, actor, name string) error {
	return s.changeUser(ctx, name, func(tx *gorm.DB, user User) error {
		if err := keepAnAdmin(tx, user); err != nil {
			return err
		}
		if err := tx.Delete(&user).Error; err != nil {
			return err
		}
		if err := setTokenExpiry(tx, user.Name, nil); err != nil {
			return err
		}
		return recordUser(tx, actor, user.Name, i18n.Say("Removed the user %s", user.Name))
	})
}

// changeUser runs change in a transaction that has the user's row locked.
func (s *Store) changeUser(ctx context.Context, name string, change func(tx *gorm.DB, user User) error) error {
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		var user User
		err := database.ForUpdate(tx).Take(&user, "name = ?", userName(name)).Error
		if errors.Is(err, gorm.ErrRecordNotFound) {
			return problem.NotFound("user_unknown", "There is no user named %s.", name)
		}
		if err != nil {
			return err
		}
		return change(tx, user)
	})
}

// keepAnAdmin refuses to let the last local admin go: the provider can take any
// other away. The lock stops two admins from removing each other at once.
func keepAnAdmin(tx *gorm.DB, leaving User) error {
	var admins []string
	if err := database.ForUpdate(tx).Model(&User{}).Where("role = ?", Admin).Pluck("name", &admins).Error; err != nil {
		return err
	}
	switch local := slices.DeleteFunc(slices.Clone(admins), IsCompanyName); {
	case !slices.Equal(local, []string{leaving.Name}):
		return nil
	case len(admins) > 1:
		return problem.Conflict("last_local_admin", "%s is the only admin with a password, and the way back in if company sign-on fails.", leaving.Name)
	}
	return problem.Conflict("last_admin", "%s is the only admin. Make someone else an admin first.", leaving.Name)
}

func recordUser(tx *gorm.DB, actor, name string, what i18n.Phrase) error {
	return audit.Record(tx, audit.Entry{Actor: actor, Area: audit.Users, Subject: name, What: what})
}
