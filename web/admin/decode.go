package admin

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// readJSON decodes the request's body into a struct or map, and returns the
// body too. An empty body is an empty object. An unknown field is refused, so
// that a misspelt option is not passed over.
func readJSON[T any](c echo.Context, into *T) ([]byte, error) {
	body, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return nil, errors.Join(problem.Malformed("body_unreadable", "The request's body broke off."), err)
	}
	// encoding/json would put U+FFFD in place of each bad byte, and say nothing.
	if !utf8.Valid(body) {
		return nil, problem.Malformed("not_utf8", "The body is not valid UTF-8.")
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil && !errors.Is(err, io.EOF) {
		return nil, explainJSON(err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, problem.Malformed("json_invalid", "The body goes on after its JSON object ends.")
	}
	return body, nil
}

func explainJSON(err error) *problem.Error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		switch mismatch.Type.Kind() { //nolint:exhaustive // the kinds that bodies have
		case reflect.Bool:
			return errWantSwitch().On(field)
		case reflect.String:
			return errWantString().On(field)
		default:
			return problem.Malformed("json_invalid", "The body must be a JSON object.")
		}
	}
	if quoted, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		name, _ := strconv.Unquote(quoted)
		return errUnknownField(name)
	}
	return problem.Malformed("json_invalid", "The body is not valid JSON: %s.", err.Error())
}

func errUnknownField(name string) *problem.Error {
	return problem.Invalid("unknown_field", "No field or option has this name.").On(catalog.Excerpt(name))
}

func errWantSwitch() *problem.Error {
	return problem.Invalid("wrong_type", "This must be true or false.")
}

func errWantString() *problem.Error {
	return problem.Invalid("wrong_type", "This must be a string.")
}
