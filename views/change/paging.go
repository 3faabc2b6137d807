package change

import (
	"context"
	"maps"
	"net/url"
	"strconv"

	"github.com/a-h/templ"

	"github.com/shelflife/shelflife/views/ui"
)

// Address is a page's path and query, from which its links are made.
type Address struct {
	Path  string
	Query url.Values
}

// With returns the address with the given names and values. An empty value
// drops its name.
func (a Address) With(pairs ...string) string {
	query := url.Values{}
	maps.Copy(query, a.Query)
	for i := 0; i < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	maps.DeleteFunc(query, func(name string, _ []string) bool { return query.Get(name) == "" })
	return (&url.URL{Path: a.Path, RawQuery: query.Encode()}).String()
}

// Paging is one numbered page of a list.
type Paging struct {
	Address
	Size int
}

// lastPage keeps an offset far from overflowing.
const lastPage = 1_000_000

// Number is the page that the address asks for, from 1.
func (p Paging) Number() int {
	number, _ := strconv.Atoi(p.Query.Get("page")) // anything else means the first
	return min(max(number, 1), lastPage)
}

// Offset is how many items come before the page.
func (p Paging) Offset() int { return (p.Number() - 1) * p.Size }

// Pager is the foot of a list of total items, or of more than that.
func (p Paging) Pager(ctx context.Context, total int, more bool) templ.Component {
	first, last := min(p.Offset()+1, total), min(p.Offset()+p.Size, total)
	summary := ui.T(ctx, "%d–%d of %d", first, last, total)
	if more {
		summary = ui.T(ctx, "%d–%d of more than %d", first, last, total)
	}
	return p.Steps(summary, last < total)
}

// Steps is the foot of a list that knows only whether it goes on.
func (p Paging) Steps(summary string, goesOn bool) templ.Component {
	var previous, next string
	if p.Number() > 1 {
		previous = p.With("page", strconv.Itoa(p.Number()-1))
	}
	if goesOn {
		next = p.With("page", strconv.Itoa(p.Number()+1))
	}
	return ui.Pager(summary, previous, next)
}

// Trail is one page of a list that grows at its head, and so is paged by the
// id or version before which a page starts.
type Trail struct {
	Address
}

// Before is the mark at which the page starts, or zero for the first.
func (t Trail) Before() int64 {
	mark, _ := strconv.ParseInt(t.Query.Get("before"), 10, 64) // anything else means the first
	return mark
}

// Pager is the foot of the list. next is the following page's mark, or zero.
func (t Trail) Pager(next int64) templ.Component {
	var newest, older string
	if t.Before() != 0 {
		newest = t.With("before", "")
	}
	if next != 0 {
		older = t.With("before", ui.ID(next))
	}
	return ui.TimePager(newest, older)
}
