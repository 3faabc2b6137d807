package access

import (
	"slices"

	"github.com/shelflife/shelflife/internal/problem"
)

// Role is what a user or token may do. Each includes the ones before it.
type Role string

// The roles, weakest first.
const (
	Viewer Role = "viewer" // reads
	Editor Role = "editor" // changes products, and handles incidents
	Admin  Role = "admin"  // changes settings, users, tokens and channels
)

// Roles lists every role, weakest first.
func Roles() []Role { return []Role{Viewer, Editor, Admin} }

// Includes reports whether r may do all that other may.
func (r Role) Includes(other Role) bool {
	rank := slices.Index(Roles(), r)
	return rank >= 0 && rank >= slices.Index(Roles(), other)
}

// Require returns a problem unless r includes needed.
func (r Role) Require(needed Role) error {
	if r.Includes(needed) {
		return nil
	}
	return problem.Forbidden("role_too_low", "This needs the %s role, and yours is %s.", string(needed), string(r))
}

func (r Role) validate() error {
	if slices.Contains(Roles(), r) {
		return nil
	}
	return problem.Invalid("role_unknown", "The role must be viewer, editor or admin.").On("role")
}
