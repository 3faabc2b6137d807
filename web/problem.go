package web

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

var statuses = map[problem.Kind]int{
	problem.KindInvalid:         http.StatusUnprocessableEntity,
	problem.KindMalformed:       http.StatusBadRequest,
	problem.KindNotFound:        http.StatusNotFound,
	problem.KindConflict:        http.StatusConflict,
	problem.KindTooLarge:        http.StatusRequestEntityTooLarge,
	problem.KindTooMany:         http.StatusTooManyRequests,
	problem.KindUnauthenticated: http.StatusUnauthorized,
	problem.KindForbidden:       http.StatusForbidden,
	problem.KindUnavailable:     http.StatusServiceUnavailable,
	problem.KindWrongMethod:     http.StatusMethodNotAllowed,
	problem.KindInternal:        http.StatusInternalServerError,
}

// Problems returns what a caller may be told of err: at least one problem, and
// nothing of an internal error's text.
func Problems(err error) []*problem.Error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return []*problem.Error{bodyTooLarge(tooLarge.Limit)}
	}
	if problems := problem.All(err); len(problems) > 0 {
		return problems
	}
	var only *problem.Error
	switch {
	case errors.Is(err, echo.ErrNotFound):
		only = problem.NotFound("route_unknown", "There is nothing at this address.")
	case errors.Is(err, echo.ErrMethodNotAllowed):
		only = problem.WrongMethod("method_not_allowed", "This address does not take that method.")
	case errors.Is(err, database.ErrReadOnly):
		only = problem.Unavailable("database_unavailable", "The database is read-only, so it takes no edits, and its prices may be out of date. Try again shortly.")
	case database.IsFull(err):
		only = problem.Unavailable("database_full", "The database cannot write to its disk, which may be full. Try again when it has space.")
	case database.IsLocked(err):
		only = problem.Unavailable("database_unavailable", "Other work has kept this data locked for too long. Try again shortly.")
	case database.IsUnreachable(err):
		only = problem.Unavailable("database_unavailable", "The database is not answering. Try again shortly.")
	default:
		only = problem.Internal("internal", "Something went wrong on our side. The server's log has the cause.")
	}
	return []*problem.Error{only}
}

// Status returns the HTTP status for err.
func Status(err error) int {
	return statuses[Problems(err)[0].Kind]
}

// Document is an error as RFC 9457 lays it out. Code and Field are those of
// the first problem, and Errors lists them all.
type Document struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Fault
	Errors []Fault `json:"errors,omitempty"`
}

// Fault is one problem within a Document.
type Fault struct {
	Code   string `json:"code"`
	Field  string `json:"field,omitempty"`
	Detail string `json:"detail"`
}

// WriteProblem answers with err as application/problem+json.
func WriteProblem(err error, c echo.Context) {
	status := Status(err)
	document := Document{Title: http.StatusText(status), Status: status}
	for _, p := range Problems(err) {
		document.Errors = append(document.Errors, Fault{Code: p.Code, Field: p.Field, Detail: p.Error()})
	}
	document.Fault = document.Errors[0]
	if len(document.Errors) == 1 && document.Field == "" {
		document.Errors = nil
	}

	header := c.Response().Header()
	header.Set("Content-Type", "application/problem+json")
	header.Set("Cache-Control", "no-store")
	if status == http.StatusServiceUnavailable {
		header.Set("Retry-After", "1")
	}
	c.Response().WriteHeader(status)
	_ = json.NewEncoder(c.Response()).Encode(document) // the caller may have gone
}
