package console

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
)

// onceTimeout is long, since a form may stage the largest batch.
const onceTimeout = 10 * time.Minute

// once makes a form that has ui.Once take effect once. A reload or a second
// click gets the first answer. Other values in the form make a new submission.
func (r *Router) once(handler echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request, store := c.Request(), r.config.Access
		if !request.PostForm.Has(ui.OnceField) {
			return handler(c)
		}
		// A second click cancels the first request, which must still finish.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(request.Context()), onceTimeout)
		defer cancel()
		submission, replay, err := store.Submit(ctx, strings.Join([]string{Session(c), request.URL.Path, request.Form.Encode()}, "\n"))
		switch {
		case errors.Is(err, access.ErrAlreadySubmitted):
			return Done(c, r.pageOf(c), i18n.Say("That form had already been sent, so it was not sent again. This is how things stand now."))
		case errors.Is(err, access.ErrNotRecorded):
			// The database takes no writes. The handler can say so and keep what was typed.
			return handler(c)
		case err != nil:
			return err
		case replay != "":
			return replayAnswer(c, replay)
		}

		c.SetRequest(request.WithContext(ctx))
		answer, err := recordAnswer(c, handler)
		c.SetRequest(request)
		// If either of these fails, repeats are refused, which is safe.
		if answer.isRefusal() {
			_ = store.Release(ctx, submission)
		} else if encoded, _ := json.Marshal(answer); err == nil { //nolint:errchkjson // It holds only strings and numbers.
			_ = store.Finish(ctx, submission, string(encoded))
		}
		return err
	}
}

type recordedAnswer struct {
	Status int
	Header http.Header
	Body   string
}

// isRefusal is false of a 5xx, which may have come after the change.
func (a recordedAnswer) isRefusal() bool {
	return a.Status >= http.StatusBadRequest && a.Status < http.StatusInternalServerError
}

func recordAnswer(c echo.Context, handler echo.HandlerFunc) (recordedAnswer, error) {
	response := c.Response()
	recorder := &bodyRecorder{ResponseWriter: response.Writer}
	response.Writer = recorder
	defer func() { response.Writer = recorder.ResponseWriter }()
	if err := handler(c); err != nil {
		return recordedAnswer{Status: web.Status(err)}, err
	}
	return recordedAnswer{Status: response.Status, Header: response.Header(), Body: recorder.body.String()}, nil
}

func replayAnswer(c echo.Context, encoded string) error {
	var answer recordedAnswer
	if err := json.Unmarshal([]byte(encoded), &answer); err != nil {
		return err
	}
	maps.Copy(c.Response().Header(), answer.Header)
	return c.HTML(answer.Status, answer.Body)
}

// A bodyRecorder keeps what is written, even if the browser has gone.
type bodyRecorder struct {
	http.ResponseWriter
	body strings.Builder
}

func (w *bodyRecorder) Write(p []byte) (int, error) {
	_, _ = w.ResponseWriter.Write(p)
	return w.body.Write(p)
}
