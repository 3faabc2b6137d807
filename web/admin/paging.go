package admin

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/web"
)

const (
	defaultPerPage = 100
	maxPerPage     = 1000
	// readTimeout is for one page of a list, or one read of a batch that is waited for.
	readTimeout = 10 * time.Second
)

// paging is the part of a list that a request asks for.
type paging struct {
	// after is the id of the previous page's last item, or zero.
	after int64
	limit int
}

// pageJSON is one page of a list.
type pageJSON[T any] struct {
	Items []T `json:"items"`
	// Next, passed as after, gets the next page. The last page has none.
	Next int64 `json:"next,omitempty,string"`
}

// pageOf starts the answer for a page whose query asked for one more than the limit.
// It returns the rows that belong in it.
func pageOf[Item, Row any](page paging, found []Row, idOf func(Row) int64) (pageJSON[Item], []Row) {
	answer := pageJSON[Item]{Items: []Item{}}
	if len(found) > page.limit {
		found, answer.Next = found[:page.limit], idOf(found[page.limit-1])
	}
	return answer, found
}

// list adds a route that is paged by cursor, and takes the named filters.
func (r *Router) list(path string, handler func(context.Context, echo.Context, paging) error, filters ...string) {
	r.get(path, func(c echo.Context) error {
		var page paging
		var err error
		page.limit, err = limitOf(c, defaultPerPage, maxPerPage)
		if err = errors.Join(err, onlyParams(c, append([]string{"after", "limit"}, filters...)...)); err != nil {
			return err
		}
		if text := c.QueryParam("after"); text != "" {
			if page.after, err = web.ParseID(text); err != nil {
				return problem.Malformed("bad_cursor", "This must be the next of an earlier page of this list.").On("after")
			}
		}
		ctx, cancel := context.WithTimeout(c.Request().Context(), readTimeout)
		defer cancel()
		return handler(ctx, c, page)
	})
}

// onlyParams refuses any other parameter: a client that misnamed the cursor would
// get the first page for ever.
func onlyParams(c echo.Context, names ...string) (err error) {
	for _, name := range slices.Sorted(maps.Keys(c.QueryParams())) {
		if !slices.Contains(names, name) {
			err = errors.Join(err, errUnknownField(name))
		}
	}
	return err
}

// onlyOpen reads ?only=open.
func onlyOpen(c echo.Context) (bool, error) {
	only := c.QueryParam("only")
	if only != "" && only != "open" {
		return false, problem.Malformed("unknown_choice", "This must be open, or be left out.").On("only")
	}
	return only == "open", nil
}

// limitOf returns the request's ?limit=, or else usual.
func limitOf(c echo.Context, usual, most int) (int, error) {
	text := c.QueryParam("limit")
	if text == "" {
		return usual, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 1 || limit > most {
		return 0, problem.Malformed("bad_limit", "The limit must be a whole number from 1 to %s.", strconv.Itoa(most)).On("limit")
	}
	return limit, nil
}
