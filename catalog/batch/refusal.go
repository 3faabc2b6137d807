package batch

import (
	"context"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// Refusal is the error for a draft with rows that are faulty or, failing that,
// unconfirmed. It unwraps to the rows' own problems.
type Refusal struct {
	// Rows are the first MaxRefusedRows of the Count rows at fault.
	Rows  []Row
	Count int
}

// MaxRefusedRows limits the rows that a Refusal carries.
const MaxRefusedRows = 1000

// NeedsConfirm reports whether the only thing missing is Options.Confirm.
func (r *Refusal) NeedsConfirm() bool { return r.Rows[0].Guards != 0 }

// Summary says in one sentence why the draft was refused.
func (r *Refusal) Summary() i18n.Phrase {
	if r.NeedsConfirm() {
		return i18n.Say("%s prices need confirmation, so nothing was changed.", number(r.Count))
	}
	return i18n.Say("%s rows have problems, so nothing was changed.", number(r.Count))
}

func (r *Refusal) Error() string {
	return "line " + number(r.Rows[0].Line) + ": " + r.Unwrap()[0].Error() + " (rows at fault: " + number(r.Count) + ")"
}

func (r *Refusal) Unwrap() []error {
	var problems []error
	for _, row := range r.Rows {
		for _, p := range row.Objections() {
			problems = append(problems, p)
		}
	}
	return problems
}

// Objections returns the row's problems or, if it has none, its warnings.
func (r Row) Objections() []*problem.Error {
	if r.Problems != nil {
		return r.Problems
	}
	return r.Warnings()
}

// Vet says what Apply would do with the draft as it stands: publish it now or
// not, or refuse it with err.
func (s *Store) Vet(ctx context.Context, b Batch, options Options) (publishNow bool, err error) {
	policy := s.settings().PublishPolicy
	if b.UndoOf != 0 && options.PublishNow == nil {
		options.PublishNow = new(policy.Allowed())
	}
	if publishNow, err = policy.Decide(options.PublishNow); err != nil {
		return false, err
	}
	return publishNow, s.vetRows(ctx, b, options)
}

func (s *Store) vetRows(ctx context.Context, b Batch, options Options) error {
	if b.Period().OverAt(s.db.Now()) {
		return checkPeriod(b.Period(), s.db.Now())
	}
	if err := b.checkAhead(s.db.Now()); err != nil {
		return err
	}
	if options.approves != 0 && b.Faulty() > b.LeftOut {
		return errConflictSinceRequest(b)
	}
	if b.Kind == SaleEnd {
		return s.vetSaleEnd(ctx, b)
	}
	if _, err := checkSaleOpen(s.db.WithContext(ctx), b); err != nil {
		return err
	}
	var filter RowFilter
	var count int
	switch {
	case b.Faulty() > 0 && !options.SkipErrors && b.UndoOf == 0:
		filter, count = RowFilter{Outcomes: Faulty()}, b.Faulty()
	case b.Guarded > 0 && !options.Confirm:
		filter, count = RowFilter{Guarded: true}, b.Guarded
		if !options.StrictGuards && !s.settings().StrictGuards {
			filter.guards = ^advisoryGuards
			var binding int64
			if err := filter.in(s.db.WithContext(ctx), b.ID).Count(&binding).Error; err != nil || binding == 0 {
				return err
			}
			count = int(binding)
		}
	default:
		return nil
	}
	rows, err := s.Rows(ctx, b.ID, filter, 0, min(count, MaxRefusedRows))
	if err != nil {
		return err
	}
	if len(rows) == 0 { // discarded since b was read
		return errInterrupted()
	}
	return &Refusal{Rows: rows, Count: count}
}

// CodeSaleChanged refuses the end of a sale that is no longer as it was staged.
const CodeSaleChanged = "sale_changed"

// vetSaleEnd lets no row be skipped, since its product would stay in the sale.
func (s *Store) vetSaleEnd(ctx context.Context, b Batch) error {
	var live int64
	switch err := liveOffers(s.db.WithContext(ctx), b.SaleID).Count(&live).Error; {
	case err != nil:
		return err
	case live == 0:
		return errSaleEnded(b.SaleID)
	case b.Faulty() > 0 || live != int64(b.Changed):
		return problem.Conflict(CodeSaleChanged, "Sale %s or one of its products has changed meanwhile, so it was not ended. Try again.", number(b.SaleID))
	}
	return nil
}
