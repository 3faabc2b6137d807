// Package account has the pages about who may use Shelflife: signing in, one's
// own account, users and API tokens.
package account

import (
	"net/http"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/web/console"
)

type pages struct {
	access *access.Store
}

// Mount adds the pages to router.
func Mount(router *console.Router, store *access.Store) {
	p := pages{access: store}
	router.Public(http.MethodGet, "/sign-in", p.showSignIn)
	router.Public(http.MethodPost, "/sign-in", p.signIn)
	router.Public(http.MethodPost, "/sign-out", p.signOut)
	router.Public(http.MethodPost, "/language", chooseLanguage)

	router.Get(access.Viewer, "/account", p.showAccount)
	router.Post(access.Viewer, "/account/password", p.changePassword)

	router.Get(access.Admin, "/users", p.showUsers)
	router.Post(access.Admin, "/users", p.addUser)
	router.Post(access.Admin, "/users/role", p.setRole)
	router.Post(access.Admin, "/users/reset-password", p.resetPassword)
	router.Post(access.Admin, "/users/remove", p.removeUser)
	router.Get(access.Admin, "/users/tokens", p.showTokensOf)
	router.Post(access.Admin, "/users/tokens", p.revokeTicked)

	router.Get(access.Admin, "/tokens", p.showTokens)
	router.Post(access.Admin, "/tokens", p.createToken)
	router.Post(access.Admin, "/tokens/:id/revoke", p.revokeToken)
}
