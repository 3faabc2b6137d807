package console

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/views/ui"
)

const (
	sessionCookie  = "shelflife_session"
	languageCookie = "shelflife_lang"
	flashCookie    = "shelflife_flash"
	secureKey      = "secure"
)

// prepare gives the request an anonymous viewer, and the answer its headers.
func (r *Router) prepare(c echo.Context) {
	request := c.Request()
	setSecurityHeaders(c.Response().Header())
	c.Set(secureKey, request.TLS != nil || strings.HasPrefix(r.config.URL, "https://"))

	lang := i18n.Match(readCookie(c, languageCookie), request.Header.Get("Accept-Language"))
	viewer := &ui.Viewer{
		Printer: r.config.Translations.Printer(lang),
		Zone:    r.config.Zone(),
		Mode:    r.config.Mode(),
		Now:     r.config.Now(),
		Path:    request.URL.Path,
		URL:     returnURL(c),
	}
	if r.config.Linked != nil {
		viewer.Linked = r.config.Linked()
	}
	if r.config.DeclaredFields != nil {
		viewer.AttributeLabel = r.attributeLabels(request.Context())
	}
	if r.Alerts != nil {
		viewer.Alerts = templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
			return r.Alerts(ctx).Render(ctx, w)
		})
	}
	c.SetRequest(request.WithContext(ui.WithViewer(request.Context(), viewer)))
}

// attributeLabels costs a query only on a page that shows an attribute.
func (r *Router) attributeLabels(ctx context.Context) func(key string) string {
	read := sync.OnceValues(func() (catalog.DeclaredFields, error) { return r.config.DeclaredFields(ctx) })
	return func(key string) string {
		fields, _ := read() // without them, the key is its own label
		field, _ := fields.Of(key)
		return field.Label
	}
}

// returnURL is the page to come back to after a detour such as signing in. An
// action or a fragment is not a page, so for those it is where they came from.
func returnURL(c echo.Context) string {
	request := c.Request()
	if request.Method == http.MethodGet && !IsFragment(c) {
		return request.URL.RequestURI()
	}
	if referrer, err := url.Parse(request.Referer()); err == nil {
		return referrer.RequestURI()
	}
	return "/"
}

func (r *Router) identify(c echo.Context) error {
	user, err := r.config.Access.SignedIn(c.Request().Context(), Session(c))
	viewer := viewerOf(c)
	viewer.Name, viewer.Role = user.Name, user.Role
	return err
}

func viewerOf(c echo.Context) *ui.Viewer { return ui.ViewerOf(c.Request().Context()) }

// Actor names the signed-in user, for history.
func Actor(c echo.Context) string { return viewerOf(c).Name }

// Session returns the secret of the browser's session, if it has one.
func Session(c echo.Context) string { return readCookie(c, sessionCookie) }

// SetSession gives the browser a session, or ends it if secret is empty.
func SetSession(c echo.Context, secret string) {
	writeCookie(c, sessionCookie, secret, access.SessionLifetime)
}

// SetLanguage makes the browser remember a choice of language.
func SetLanguage(c echo.Context, lang i18n.Lang) {
	writeCookie(c, languageCookie, string(lang), 365*24*time.Hour)
}

func readCookie(c echo.Context, name string) string {
	cookie, err := c.Cookie(name)
	if err != nil {
		return ""
	}
	value, _ := url.QueryUnescape(cookie.Value) // a mangled cookie is no cookie
	return value
}

func writeCookie(c echo.Context, name, value string, lifetime time.Duration) {
	if value == "" {
		lifetime = -time.Second
	}
	secure, _ := c.Get(secureKey).(bool)
	c.SetCookie(&http.Cookie{
		Name: name, Value: url.QueryEscape(value), Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode,
	})
}
