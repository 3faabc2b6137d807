package web

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/problem"
)

// DefaultBodyLimit applies to every route that does not state its own.
const DefaultBodyLimit = 1 << 20

// LimitBody refuses a body of more than limit bytes: at once if the request
// states its length, else when that much has been read.
func LimitBody(c echo.Context, limit int64) error {
	request := c.Request()
	if request.ContentLength > limit {
		return bodyTooLarge(limit)
	}
	request.Body = http.MaxBytesReader(c.Response().Writer, request.Body, limit)
	return nil
}

func bodyTooLarge(limit int64) *problem.Error {
	return problem.TooLarge("body_too_large", "The request's body is over the limit of %s MB. Nothing was changed.", strconv.FormatInt(limit>>20, 10))
}

// ID returns the route's :id.
func ID(c echo.Context) (int64, error) {
	return ParseID(c.Param("id"))
}

// ParseID accepts a positive integer in plain digits.
func ParseID(text string) (int64, error) {
	id, err := strconv.ParseUint(text, 10, 63)
	if err != nil || id == 0 {
		return 0, problem.Malformed("id_invalid", "An id is a positive integer, such as 123.").On("id")
	}
	return int64(id), nil
}
