// Package problem describes failures that are meant for people: what was
// wrong, where, and under which stable code. Any other error is internal, and
// is logged rather than shown.
package problem

import (
	"slices"

	"github.com/shelflife/shelflife/internal/i18n"
)

// Kind sorts problems by what the caller can do about them.
type Kind int

// The kinds, each described at its constructor.
const (
	KindInvalid Kind = iota + 1
	KindMalformed
	KindNotFound
	KindConflict
	KindTooLarge
	KindTooMany
	KindUnauthenticated
	KindForbidden
	KindUnavailable
	KindWrongMethod
	KindInternal
)

// Error is one problem.
type Error struct {
	Kind Kind `json:"kind"`
	// Code is for programs, and never changes once released.
	Code string `json:"code"`
	// Field names the input at fault, as forms and the API name it.
	Field  string      `json:"field,omitempty"`
	Phrase i18n.Phrase `json:"phrase"`
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Phrase.String()
	}
	return e.Field + ": " + e.Phrase.String()
}

// On returns a copy of e that blames field.
func (e *Error) On(field string) *Error {
	blamed := *e
	blamed.Field = field
	return &blamed
}

// Invalid reports a value that was understood and is not allowed.
func Invalid(code string, text i18n.Text, args ...string) *Error {
	return newError(KindInvalid, code, text, args)
}

// Malformed reports a request that could not be understood.
func Malformed(code string, text i18n.Text, args ...string) *Error {
	return newError(KindMalformed, code, text, args)
}

// NotFound reports that the thing asked for does not exist.
func NotFound(code string, text i18n.Text, args ...string) *Error {
	return newError(KindNotFound, code, text, args)
}

// Conflict reports a request that the present state rules out.
func Conflict(code string, text i18n.Text, args ...string) *Error {
	return newError(KindConflict, code, text, args)
}

// TooLarge reports input past a limit of size.
func TooLarge(code string, text i18n.Text, args ...string) *Error {
	return newError(KindTooLarge, code, text, args)
}

// TooMany reports requests past a limit of rate.
func TooMany(code string, text i18n.Text, args ...string) *Error {
	return newError(KindTooMany, code, text, args)
}

// Unauthenticated reports a caller who has not proved who they are.
func Unauthenticated(code string, text i18n.Text, args ...string) *Error {
	return newError(KindUnauthenticated, code, text, args)
}

// Forbidden reports an action that this caller may not take.
func Forbidden(code string, text i18n.Text, args ...string) *Error {
	return newError(KindForbidden, code, text, args)
}

// Unavailable reports a failure that may pass if the caller tries again.
func Unavailable(code string, text i18n.Text, args ...string) *Error {
	return newError(KindUnavailable, code, text, args)
}

// WrongMethod reports a request that its address does not take.
func WrongMethod(code string, text i18n.Text, args ...string) *Error {
	return newError(KindWrongMethod, code, text, args)
}

// Internal stands in for an error whose own text is only for the log.
func Internal(code string, text i18n.Text, args ...string) *Error {
	return newError(KindInternal, code, text, args)
}

func newError(kind Kind, code string, text i18n.Text, args []string) *Error {
	return &Error{Kind: kind, Code: code, Phrase: i18n.Say(text, args...)}
}

// All returns every problem in err's tree, in order; none for an internal error.
func All(err error) []*Error {
	switch err := err.(type) { //nolint:errorlint // errors.As would stop at the first.
	case *Error:
		return []*Error{err}
	case interface{ Unwrap() error }:
		return All(err.Unwrap())
	case interface{ Unwrap() []error }:
		var all []*Error
		for _, joined := range err.Unwrap() {
			all = append(all, All(joined)...)
		}
		return all
	}
	return nil
}

// HasCode reports whether any problem in err has the given code.
func HasCode(err error, code string) bool {
	return slices.ContainsFunc(All(err), func(e *Error) bool { return e.Code == code })
}
