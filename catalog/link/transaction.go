package link

import (
	"context"
	"database/sql"
	"slices"
	"strconv"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

// A transaction is one attempt at some writes, in the shop's database.
type transaction struct {
	*run
	tx        *sql.Tx
	statement *sql.Stmt
	writes    []*write
	// refused says that a write was refused, and harmful that the statement changed the wrong thing.
	refused, harmful bool
}

// attempt writes all the rows, or else none, and then records why at least one was refused.
// damaged says that a harmful change could not be rolled back.
func (r *run) attempt(ctx context.Context, writes []*write) (committed, damaged bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	t := transaction{run: r, writes: writes}
	if t.tx, err = r.shop.BeginTx(ctx, nil); err != nil {
		return false, false, inSource("write", err)
	}
	defer func() { _ = t.tx.Rollback() }() // after a commit it does nothing
	if t.statement, err = t.tx.PrepareContext(ctx, r.update.sql); err != nil {
		return false, false, inSource("write", err)
	}
	for _, step := range []func(context.Context) error{t.sendAll, t.sendNewer, t.readBack} {
		if err := step(ctx); err != nil {
			return false, false, err
		}
		if t.refused {
			damaged, err = t.rollBack(ctx)
			return false, damaged, err
		}
	}
	return true, false, inSource("write", t.tx.Commit())
}

func (t *transaction) sendAll(ctx context.Context) error {
	now := t.db.Now()
	for _, w := range t.writes {
		if goOn, err := t.send(ctx, w, snapshotOf(w.product, now)); !goOn {
			return err
		}
	}
	return nil
}

// sendNewer reads the products again, now that their rows are locked. An instance
// that was paused may have lost its lease since it first read them, and another
// may have written newer prices:
//
//	old: read 10 ........................ UPDATE 10, read 12, UPDATE 12, COMMIT
//	new:         read 12, UPDATE 12, COMMIT
//
// If it is paused after this, the locks keep the other waiting until it commits, or
// until the server ends its silent session.
func (t *transaction) sendNewer(ctx context.Context) error {
	products, err := t.products.ByIDs(ctx, t.ids())
	if err != nil {
		return err
	}
	now := t.db.Now()
	for _, w := range t.writes {
		if product, ok := products[w.id]; ok && snapshotOf(product, now) != w.sent {
			if goOn, err := t.send(ctx, w, snapshotOf(product, now)); !goOn {
				return err
			}
		}
	}
	return nil
}

// send runs the UPDATE for one product. The connection counts the rows that it
// matches, also one that has the values already.
func (t *transaction) send(ctx context.Context, w *write, product snapshot) (goOn bool, err error) {
	w.sent = product
	var matched int64
	result, err := t.statement.ExecContext(ctx, t.update.args(product)...)
	if err == nil {
		matched, err = result.RowsAffected()
	}
	switch {
	case database.IsRefusal(err):
		// The database may quote any value that it was sent, so the text is as private as they are.
		private := t.update.fields & catalog.FieldsWith(catalog.Private)
		t.refuse(w, problem.Invalid("update_refused", "The shop's database refused the UPDATE: %s", err.Error()).On(private.String()))
		return !database.IsContention(err), nil
	case err != nil:
		return false, inSource("write", err)
	case matched == 0:
		t.refuse(w, problem.Invalid("row_not_found", "The UPDATE found no row."))
	case matched > 1:
		t.refuse(w, problem.Invalid("many_rows", "The UPDATE matches %s rows, and must match one.", strconv.FormatInt(matched, 10)))
		t.harmful = true
	}
	return !t.harmful, nil
}

// readBack makes sure that the query gives what was written. That catches a wrong
// unit, a column that rounds, and a statement that finds another product's row.
func (t *transaction) readBack(ctx context.Context) error {
	inTx := t.source
	inTx.db = t.tx
	rows, err := inTx.byIDs(ctx, t.ids())
	if err != nil {
		return err
	}
	for _, w := range t.writes {
		if w.after = rows[w.id]; w.after == nil || w.after.ambiguous {
			continue
		}
		for field := range (t.update.fields & t.source.fields).Each() {
			expected := t.update.expected(field, w.sent)
			if got := w.after.text(field, w.sent.regular); !slices.Contains(expected, got) {
				t.refuse(w, problem.Invalid("not_read_back", "After the UPDATE the query gives “%s”, not “%s”. It must read the column that is written, in the same unit.",
					catalog.Excerpt(got), catalog.Excerpt(expected[0])).On(field.String()))
				t.harmful = true
			}
		}
	}
	return nil
}

func (t *transaction) refuse(w *write, cause *problem.Error) { w.refusal, t.refused = cause, true }

// rollBack asks whether that worked: for a table such as MyISAM's, the server only warns.
func (t *transaction) rollBack(ctx context.Context) (damaged bool, err error) {
	if !t.harmful {
		return false, nil
	}
	if _, err = t.tx.ExecContext(ctx, "ROLLBACK"); err != nil {
		return false, inSource("write", err)
	}
	var warnings int
	err = t.tx.QueryRowContext(ctx, "SHOW COUNT(*) WARNINGS").Scan(&warnings)
	return warnings > 0, inSource("write", err)
}

func (t *transaction) ids() []int64 {
	ids := make([]int64, len(t.writes))
	for i, w := range t.writes {
		ids[i] = w.id
	}
	return ids
}
