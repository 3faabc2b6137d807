package admin

import (
	"context"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
)

var batchStates = []batch.State{
	batch.Staging, batch.Draft, batch.AwaitingApproval, batch.Applying, batch.Applied, batch.Visible, batch.Failed, batch.Rejected, batch.Discarded,
}

func (b Batches) list(ctx context.Context, c echo.Context, page paging) error {
	query := batch.Query{Before: page.after, Limit: page.limit + 1}
	for _, name := range splitLists(c.QueryParams()["state"]) {
		if !slices.Contains(batchStates, batch.State(name)) {
			return problem.Malformed("unknown_choice", "No batch has such a state.").On("state")
		}
		query.States = append(query.States, batch.State(name))
	}
	batches, err := b.Store.List(ctx, query)
	if err != nil {
		return err
	}
	answer, batches := pageOf[batchJSON](page, batches, func(listed batch.Batch) int64 { return listed.ID })
	var committed []int64
	for _, listed := range batches {
		if listed.State.Committed() {
			committed = append(committed, listed.ID)
		}
	}
	progress, err := b.Publisher.ProgressOfEach(ctx, committed)
	if err != nil {
		return err
	}
	for _, listed := range batches {
		answer.Items = append(answer.Items, summaryJSON(listed, progress[listed.ID]))
	}
	return c.JSON(http.StatusOK, answer)
}
