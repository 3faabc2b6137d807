package console

import (
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
)

// Render answers with a page or a fragment.
func Render(c echo.Context, component templ.Component) error {
	return render(c, http.StatusOK, component)
}

// Refuse answers a form that failed with err by showing it again, with all
// that was typed and the problems beside it. An internal error is passed on.
func Refuse(c echo.Context, err error, page func(ui.Form) templ.Component) error {
	status := web.Status(err)
	if status == http.StatusInternalServerError {
		return err
	}
	return render(c, status, page(ui.Form{Values: c.Request().Form, Problems: web.Problems(err)}))
}

// Redirect sends the browser on to a page, also from an htmx request.
func Redirect(c echo.Context, path string) error {
	if IsFragment(c) {
		c.Response().Header().Set("HX-Redirect", path)
		return c.NoContent(http.StatusNoContent)
	}
	return c.Redirect(http.StatusSeeOther, path)
}

// Done is Redirect with a message of success for the next page to show.
func Done(c echo.Context, path string, message i18n.Phrase) error {
	writeCookie(c, flashCookie, viewerOf(c).Printer.Say(message), time.Minute)
	return Redirect(c, path)
}

// IsFragment reports whether htmx is asking for part of a page.
func IsFragment(c echo.Context) bool {
	return c.Request().Header.Get("HX-Request") == "true"
}

// render fills a buffer first, so that a failure halfway is a clean error.
func render(c echo.Context, status int, component templ.Component) error {
	if flash := readCookie(c, flashCookie); flash != "" && !IsFragment(c) {
		viewerOf(c).Flash = flash
		writeCookie(c, flashCookie, "", 0)
	}
	buffer := templ.GetBuffer()
	defer templ.ReleaseBuffer(buffer)
	if err := component.Render(c.Request().Context(), buffer); err != nil {
		return err
	}
	return c.HTMLBlob(status, buffer.Bytes())
}

// readingForm parses the form up front: echo's FormValue hides the error, and
// would pass a body that is too large off as an empty form.
func readingForm(handler echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := c.Request().ParseForm(); err != nil {
			return errors.Join(err, problem.Malformed("form_unreadable", "The form could not be read. Nothing was changed."))
		}
		return handler(c)
	}
}

// showFailure answers an error that no handler dealt with. A failure to send
// the answer has nobody left to tell.
func (r *Router) showFailure(err error, c echo.Context) {
	if viewerOf(c) == nil { // no route matched
		r.prepare(c)
		_ = r.identify(c)
	}
	header := c.Response().Header()
	header.Del("Content-Disposition")
	header.Del("Content-Type")
	status, problems := web.Status(err), web.Problems(err)
	switch {
	case errors.Is(err, access.ErrSignedOut):
		_ = Redirect(c, "/sign-in?"+url.Values{"next": {viewerOf(c).URL}}.Encode())
	case IsFragment(c):
		header.Set("HX-Retarget", "#toasts")
		header.Set("HX-Reswap", "innerHTML")
		header.Set("HX-Reselect", ".notice")
		_ = render(c, status, ui.Form{Problems: problems}.Summary())
	default:
		_ = render(c, status, ui.FailurePage(problems))
	}
}
