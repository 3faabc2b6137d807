package admin

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/web"
)

// rowsPerAnswer limits each list of rows in one answer.
const rowsPerAnswer = batch.MaxRefusedRows

// instant is a time in RFC 3339, in UTC and always with a fraction.
type instant time.Time

func (t instant) String() string { return time.Time(t).UTC().Format("2006-01-02T15:04:05.000000Z") }

func (t instant) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

type batchJSON struct {
	ID         int64          `json:"id,omitempty"`
	State      batch.State    `json:"state"`
	Total      int            `json:"total"`
	Visible    int            `json:"visible"`
	VisibleBy  *instant       `json:"visible_by"`
	Kind       batch.Kind     `json:"kind"`
	Actor      string         `json:"actor"`
	AppliedBy  string         `json:"applied_by,omitempty"`
	Note       string         `json:"note"`
	PublishNow bool           `json:"publish_now"`
	Counts     countsJSON     `json:"counts"`
	Progress   *int           `json:"progress,omitempty"`
	UndoOf     int64          `json:"undo_of,omitempty"`
	UndoneBy   int64          `json:"undone_by,omitempty"`
	Standing   batch.Standing `json:"standing,omitempty"`
	SaleID     int64          `json:"sale_id,omitempty"`
	StartsAt   *instant       `json:"starts_at,omitempty"`
	EndsAt     *instant       `json:"ends_at,omitempty"`
	AppliedAt  *instant       `json:"applied_at,omitempty"`
	Approval   *approvalJSON  `json:"approval,omitempty"`
	Failure    *web.Fault     `json:"failure,omitempty"`
	Errors     []rowFault     `json:"errors,omitempty"`
	Warnings   []rowFault     `json:"warnings,omitempty"`

	PlanID         int64    `json:"plan_id,omitempty"`
	EffectiveAt    *instant `json:"effective_at,omitempty"`
	Followed       int      `json:"followed,omitempty"`
	ShortHistories int      `json:"short_histories,omitempty"`

	UnreadColumns []string `json:"unread_columns,omitempty"`
	UnreadSheets  []string `json:"unread_sheets,omitempty"`
	OutdatedRows  int      `json:"outdated_rows,omitempty"`

	ErasedKeys map[string]int `json:"erased_keys,omitempty"`
}

type countsJSON struct {
	Changed   int `json:"changed"`
	Created   int `json:"created"`
	Unchanged int `json:"unchanged"`
	Repeated  int `json:"repeated"`
	Unmatched int `json:"unmatched"`
	Invalid   int `json:"invalid"`
	Conflicts int `json:"conflicts"`
	Guarded   int `json:"guarded"`
	InSale    int `json:"in_sale"`
}

// summaryJSON is a batch without its errors and warnings. progress counts only once it is applied.
func summaryJSON(of batch.Batch, progress publish.Progress) batchJSON {
	answer := batchJSON{
		ID: of.ID, State: of.State, Total: of.Total(), Kind: of.Kind, Actor: of.Actor, Note: of.Note,
		PublishNow: of.PublishNow, Counts: countsJSON(of.Counts), UndoOf: of.UndoOf, UndoneBy: of.UndoneBy, SaleID: of.SaleID,
		AppliedBy: of.AppliedBy, Standing: of.Standing, Approval: approvalOf(of),
		StartsAt: (*instant)(of.StartsAt), EndsAt: (*instant)(of.EndsAt), AppliedAt: (*instant)(of.AppliedAt),
		PlanID: of.PlanID, EffectiveAt: (*instant)(of.EffectiveAt), Followed: of.Followed, ShortHistories: of.ShortHistories,
	}
	if of.File != nil {
		answer.UnreadColumns, answer.UnreadSheets, answer.OutdatedRows = of.File.UnreadColumns, of.File.UnreadSheets, of.File.OutdatedRows
		answer.ErasedKeys = of.File.ErasedKeys
	}
	switch {
	case of.State == batch.Applying:
		answer.Progress = &of.Progress
	case of.State == batch.Failed:
		answer.Failure = new(faultOf(of.Failure))
	case of.State.Committed():
		answer.Visible, answer.VisibleBy = progress.Visible, new(instant(progress.VisibleBy))
		answer.PublishNow = of.PublishNow || !progress.PublishedAt.IsZero()
	}
	return answer
}

func (b Batches) describe(ctx context.Context, of batch.Batch) (answer batchJSON, err error) {
	var progress publish.Progress
	if of.State.Committed() {
		if progress, err = b.Publisher.Progress(ctx, of.ID); err != nil {
			return answer, err
		}
	}
	answer = summaryJSON(of, progress)
	if answer.Errors, err = b.objections(ctx, of.ID, batch.RowFilter{Outcomes: batch.Faulty()}, of.Faulty()); err != nil {
		return answer, err
	}
	answer.Warnings, err = b.objections(ctx, of.ID, batch.RowFilter{Guarded: true}, of.Guarded)
	return answer, err
}

// objections lists the problems or warnings of the first of count rows.
func (b Batches) objections(ctx context.Context, id int64, filter batch.RowFilter, count int) ([]rowFault, error) {
	if count == 0 {
		return nil, nil
	}
	rows, err := b.Store.Rows(ctx, id, filter, 0, min(count, rowsPerAnswer))
	return rowFaults(rows), err
}

type previewJSON struct {
	batchJSON
	DryRun        bool      `json:"dry_run"`
	WouldApply    bool      `json:"would_apply"`
	NeedsApproval bool      `json:"needs_approval,omitempty"`
	Rows          []rowJSON `json:"rows"`
}

func (b Batches) preview(ctx context.Context, draft batch.Batch, options batch.Options) (previewJSON, error) {
	answer := previewJSON{DryRun: true}
	var err error
	if answer.batchJSON, err = b.describe(ctx, draft); err != nil {
		return answer, err
	}
	answer.ID = 0 // the draft is about to be discarded
	if answer.PublishNow, err = b.Store.Vet(ctx, draft, options); err != nil && len(problem.All(err)) == 0 {
		return answer, err
	}
	answer.WouldApply = err == nil
	if answer.NeedsApproval, err = b.Store.NeedsApproval(ctx, draft); err != nil {
		return answer, err
	}
	changes, err := b.Store.Rows(ctx, draft.ID, batch.RowFilter{Outcomes: batch.Effective()}, 0, rowsPerAnswer)
	answer.Rows = rowsJSON(ctx, changes)
	return answer, err
}

// rowFault is a problem with the place of the row that has it.
type rowFault struct {
	Line int    `json:"line"`
	ID   int64  `json:"id,omitempty"`
	SKU  string `json:"sku,omitempty"`
	web.Fault
}

func faultOf(p *problem.Error) web.Fault {
	return web.Fault{Code: p.Code, Field: p.Field, Detail: p.Error()}
}

func rowFaults(rows []batch.Row) []rowFault {
	var faults []rowFault
	for _, row := range rows {
		for _, p := range row.Objections() {
			faults = append(faults, rowFault{Line: row.Line, ID: row.ProductID, SKU: row.New.SKU, Fault: faultOf(p)})
		}
	}
	return faults
}

// refuse answers a batch.Refusal with a problem document that places each of
// its errors. It leaves any other error to the router.
func refuse(c echo.Context, err error) error {
	refusal, ok := errors.AsType[*batch.Refusal](err)
	if !ok {
		return err
	}
	status, faults := web.Status(refusal), rowFaults(refusal.Rows)
	c.Response().Header().Set("Content-Type", "application/problem+json")
	return c.JSON(status, struct {
		web.Document
		RowsAtFault int        `json:"rows_at_fault"`
		Errors      []rowFault `json:"errors"`
	}{web.Document{Title: http.StatusText(status), Status: status, Fault: faults[0].Fault}, refusal.Count, faults})
}

type rowJSON struct {
	Line    int                        `json:"line"`
	ID      int64                      `json:"id,omitempty"`
	SKU     string                     `json:"sku"`
	Outcome batch.Outcome              `json:"outcome"`
	Old     map[string]json.RawMessage `json:"old,omitempty"`
	New     map[string]json.RawMessage `json:"new,omitempty"`
	Errors  []web.Fault                `json:"errors,omitempty"`

	FollowedBy   int64    `json:"followed_by,omitempty"`
	FollowedAt   *instant `json:"followed_at,omitempty"`
	PriorPrice   string   `json:"prior_price,omitempty"`
	ShortHistory bool     `json:"short_history,omitempty"`
}

func rowsJSON(ctx context.Context, rows []batch.Row) []rowJSON {
	answer := make([]rowJSON, len(rows))
	for i, row := range rows {
		answer[i] = rowJSON{Line: row.Line, ID: row.ProductID, SKU: row.New.SKU, Outcome: row.Outcome, New: fieldsJSON(ctx, row.New, row.Fields)}
		answer[i].FollowedBy, answer[i].FollowedAt = row.FollowedBy, (*instant)(row.FollowedAt)
		answer[i].PriorPrice, answer[i].ShortHistory = amountText(row.PriorPrice, row.New.Currency), row.ShortHistory
		if row.Old.SKU != "" {
			answer[i].Old = fieldsJSON(ctx, row.Old, row.Fields)
		}
		for _, p := range row.Problems {
			answer[i].Errors = append(answer[i].Errors, faultOf(p))
		}
	}
	return answer
}

// fieldsJSON is the inverse of fieldText. It leaves out what the caller may not read.
func fieldsJSON(ctx context.Context, values catalog.Values, fields catalog.Fields) map[string]json.RawMessage {
	object := map[string]json.RawMessage{}
	for field := range (fields & catalog.Readable(ctx)).Each() {
		value := []byte(values.Text(field))
		if !field.Is(unquoted) {
			value = jsonString(string(value))
		}
		object[field.String()] = value
	}
	return object
}

func jsonString(text string) json.RawMessage {
	value, _ := json.Marshal(text) // a string always encodes
	return value
}
