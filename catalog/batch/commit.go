package batch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// applyChunk is how many rows one statement of an apply covers. The chunks are
// only there to show progress: they share a transaction.
const applyChunk = 5000

// errStale rolls back an apply that finds a product other than as previewed.
var errStale = errors.New("a product has changed since the batch was staged")

// A commit is the transaction that applies a batch.
type commit struct {
	db *database.DB
	tx *gorm.DB
	Batch
}

func (c commit) run(progress *atomic.Int64) error {
	if c.Kind == SalePlan && c.Total() > 0 {
		c.SaleID = c.ID
	}
	if c.Kind == PlannedEdit && c.Total() > 0 {
		c.PlanID = c.ID
	}
	creation, err := c.prepareCreations()
	if err != nil {
		return err
	}
	for done := 0; done < c.Rows(); done += applyChunk {
		progress.Store(int64(done))
		chunk := fmt.Sprintf("r.batch_id = %d AND r.seq BETWEEN %d AND %d", c.ID, done+1, done+applyChunk)
		if err := c.changeProducts(chunk + " AND r.outcome = 'changed'"); err != nil {
			return err
		}
		if err := c.createProducts(chunk+" AND r.outcome = 'created'", creation); err != nil {
			return err
		}
	}
	if err := c.record(); err != nil {
		return err
	}
	result := sameAttempt(c.tx, c.Batch).Updates(map[string]any{
		"state": Applied, "applied_at": c.db.Now(), "progress": c.Rows(), "sale_id": c.SaleID, "plan_id": c.PlanID,
	})
	switch {
	case result.Error != nil:
		return result.Error
	case result.RowsAffected == 0:
		return errInterrupted()
	}
	return changelog.AppendBatch(c.tx, c.ID, c.SaleID, c.Total())
}

// changeProducts writes only the fields that each row changes, so that it keeps
// what plain SQL may have done to the others.
func (c commit) changeProducts(rows string) error {
	if c.Changed == 0 {
		return nil
	}
	var expected int64
	if err := c.tx.Raw("SELECT COUNT(*) FROM shelflife_batch_rows r WHERE " + rows).Scan(&expected).Error; err != nil {
		return err
	}
	set := []string{"version = r.version", "updated_at = ?"}
	if c.Kind == Edit {
		for field := range c.Fields.Each() {
			set = append(set, fmt.Sprintf("%[1]s = CASE WHEN r.fields & %[1]d <> 0 THEN r.new_%[1]s ELSE t.%[1]s END", field))
		}
	}
	result := c.tx.Exec(c.updateFromRows("shelflife_products", set, "t.id = r.product_id AND "+asStaged(c.Batch)+" AND "+rows), c.db.Now())
	switch {
	case result.Error != nil:
		return result.Error
	case result.RowsAffected != expected:
		return errStale
	case c.Kind == Edit:
		return nil
	}
	return c.replaceOffers(rows)
}

// prepareCreations raises the creation counter, whose row lock makes other
// creators wait, and gives ids to the new products that have none.
func (c commit) prepareCreations() (creation int64, err error) {
	if c.Created == 0 {
		return 0, nil
	}
	if creation, err = catalog.RaiseCreations(c.tx); err != nil {
		return 0, err
	}
	var highest struct{ Stored, Staged, IDOffset int64 }
	err = RowFilter{Outcomes: []Outcome{Created}}.in(c.tx, c.ID).
		Select("(SELECT COALESCE(MAX(id), 0) FROM shelflife_products) AS `stored`, MAX(product_id) AS staged, MAX(id_offset) AS id_offset").
		Scan(&highest).Error
	if err != nil || highest.IDOffset == 0 {
		return creation, err
	}
	base := max(highest.Stored, highest.Staged)
	if base > math.MaxInt64-highest.IDOffset {
		return 0, problem.Invalid("ids_exhausted", "No id is left above the highest in use, so give each new product an id.").On("id")
	}
	return creation, RowFilter{Outcomes: []Outcome{Created}}.in(c.tx, c.ID).Where("id_offset > 0").
		Update("product_id", gorm.Expr("? + id_offset", base)).Error
}

func (c commit) createProducts(rows string, creation int64) error {
	if c.Created == 0 {
		return nil
	}
	now := c.db.Now()
	return c.tx.Exec("INSERT INTO shelflife_products (id, "+catalog.Columns("")+", version, creation, created_at, updated_at) "+
		"SELECT r.product_id, "+catalog.Columns("r.new_")+", r.version, ?, ?, ? FROM shelflife_batch_rows r WHERE "+rows, creation, now, now).Error
}

// record writes down what the batch did, unless it did nothing.
func (c commit) record() error {
	if c.Total() == 0 {
		return nil
	}
	if c.Kind.OfSale() {
		if err := c.updateSale(); err != nil {
			return err
		}
	}
	if err := c.updatePlans(); err != nil {
		return err
	}
	if c.UndoOf != 0 {
		if err := c.tx.Model(&Batch{ID: c.UndoOf}).Update("undone_by", c.ID).Error; err != nil {
			return err
		}
	}
	if err := c.recordApproval(); err != nil {
		return err
	}
	what := c.Title()
	if c.Note != "" {
		what = c.titleWithNote()
	}
	if c.AppliedBy != "" {
		prepared := i18n.Say("Prepared batch %s, which %s applied", number(c.ID), c.AppliedBy)
		if err := audit.Record(c.tx, audit.Entry{Actor: c.Actor, Area: audit.Products, Subject: number(c.ID), What: prepared}); err != nil {
			return err
		}
	}
	return audit.Record(c.tx, audit.Entry{Actor: cmp.Or(c.AppliedBy, c.Actor), Area: audit.Products, Subject: number(c.ID), What: what})
}

// updateFromRows returns an UPDATE of table, as t, joined with batch rows, as r.
func (c commit) updateFromRows(table string, set []string, where string) string {
	if c.db.IsSQLite() {
		return "UPDATE " + table + " AS t SET " + strings.Join(set, ", ") + " FROM shelflife_batch_rows r WHERE " + where
	}
	// A scan, which MySQL prefers in a small table, would wait for rows that the batch does not touch.
	return "UPDATE " + rowsJoin(c.db, table+" t FORCE INDEX (PRIMARY)") + " SET t." + strings.Join(set, ", t.") + " WHERE " + where
}

// rowsJoin joins batch rows, as r, with another table, and makes the database
// start from the rows. Its statistics know nothing of a batch just staged.
func rowsJoin(db *database.DB, other string) string {
	if db.IsSQLite() {
		return "shelflife_batch_rows r CROSS JOIN " + other
	}
	return "shelflife_batch_rows r FORCE INDEX (PRIMARY) STRAIGHT_JOIN " + other
}
