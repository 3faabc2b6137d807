package console

import (
	"time"

	"github.com/labstack/echo/v4"
)

// signOnCookie is SameSite=Lax like the rest, so it comes along when the
// provider sends the browser back by GET, and would not with a POST.
const signOnCookie = "shelflife_sign_on"

// SignOnSecret returns what ties a company sign-on to this browser, if it has begun one.
func SignOnSecret(c echo.Context) string { return readCookie(c, signOnCookie) }

// SetSignOnSecret makes the browser keep that secret.
func SetSignOnSecret(c echo.Context, secret string, lifetime time.Duration) {
	writeCookie(c, signOnCookie, secret, lifetime)
}
