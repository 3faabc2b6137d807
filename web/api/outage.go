package api

import (
	"context"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/problem"
)

var (
	// noStore is for an answer that is stale or incomplete. Not even a browser keeps it.
	noStore     = []string{"no-store"}
	staleStatus = []string{"Shelflife; hit; detail=stale"}
)

// markStale takes the place of the Cache-Status that has been set.
func markStale(c echo.Context, fresh *freshness) {
	c.Response().Header()["Cache-Status"] = staleStatus
	fresh.forbidStoring()
}

// forbidStoring lets no cache hold the answer, even to revalidate it.
func (f *freshness) forbidStoring() { *f = freshness{noStore: true} }

func parsePartial(text string) (bool, error) {
	if text == "" {
		return false, nil
	}
	partial, err := strconv.ParseBool(text)
	if err != nil {
		return false, problem.Malformed("partial_invalid", "Must be true or false.").On("partial")
	}
	return partial, nil
}

// read gets a list's products. Only a partial list goes on without some, and errs then says which.
func (h handlers) read(ctx context.Context, ids []int64, partial bool) (answers []cachesvc.Answer[*detail.Product], errs []error, err error) {
	if !partial {
		answers, err = h.cache.GetMany(ctx, ids)
		return answers, nil, err
	}
	answers, errs = h.cache.GetEach(ctx, ids)
	return answers, errs, ctx.Err()
}
