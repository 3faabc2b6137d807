package web

import "github.com/shelflife/shelflife/internal/access"

// Route is a route that needs a signed-in user or a token.
type Route struct {
	Method string
	Path   string
	Role   access.Role
}
