package link

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/shelflife/shelflife/catalog"
)

// Examination is what the shop's server says of a link file that it accepts.
type Examination struct {
	// Owned lists the columns that the table owns.
	Owned                          string
	Reads, EditedHere, WrittenBack catalog.Fields
	// Polls says that the query has a changed_at.
	Polls    bool
	Warnings []Warning
}

// Warning is something that works, but badly.
type Warning struct{ Text, Fix string }

// Examine has the server check both statements, and say how it would run them. It changes nothing.
func (l *Link) Examine(ctx context.Context) (Examination, error) {
	s, err := l.prepare(ctx)
	if err != nil {
		return Examination{}, l.blame(err)
	}
	e := Examination{Owned: s.ownedNames(l.edited), Reads: s.fields, EditedHere: l.edited, WrittenBack: l.update.fields, Polls: s.stamp != noStamp}
	warnOfScan := func(what, fix, query string, args ...any) {
		switch table, err := s.scannedTable(ctx, query, args); {
		case err != nil:
			e.Warnings = append(e.Warnings, Warning{fmt.Sprintf("The server does not say how it runs %s: %v", what, err), "For a view, grant SHOW VIEW."})
		case table != "":
			e.Warnings = append(e.Warnings, Warning{fmt.Sprintf("The server scans or sorts all of %s for %s.", table, what), fix})
		}
	}
	warnOfScan("each page", "Take id from an indexed column, and index the columns of each join. Write joins in place of GROUP BY, UNION, DISTINCT and subqueries.",
		s.pageQuery(0, math.MaxInt64))
	if e.Polls {
		_, newest, err := s.recent(ctx, s.lowestStamp(), 0, 1)
		if err != nil {
			return e, l.blame(err)
		}
		warnOfScan("each poll", "Take changed_at from one column that has an index.", s.recentQuery(0, recentLimit), newest)
		e.Warnings = append(e.Warnings, s.checkClock(ctx, newest)...)
	}
	if l.update.fields != 0 {
		sample := catalog.Values{SKU: "1", Attributes: "{}"}
		warnOfScan("each UPDATE", "Find the row by an indexed column.", l.update.sql, l.update.args(snapshot{id: 1, regular: sample, inForce: sample})...)
		if unwritten := l.edited &^ l.update.fields; unwritten != 0 {
			e.Warnings = append(e.Warnings, Warning{fmt.Sprintf("Edits of %s never reach the table.", unwritten), "If they should, add their parameters to write."})
		}
	}
	return e, nil
}

// scannedTable returns a table of more than a page that a statement reads whole, if there is one.
func (s source) scannedTable(ctx context.Context, query string, args []any) (table string, err error) {
	err = s.query(ctx, "EXPLAIN FORMAT=TRADITIONAL "+query, args, func(rows *sql.Rows) error {
		names, err := rows.Columns()
		step, targets := map[string]*sql.NullString{}, make([]any, len(names))
		for i, name := range names {
			step[name] = new(sql.NullString)
			targets[i] = step[name]
		}
		for err == nil && rows.Next() {
			err = rows.Scan(targets...)
			size, _ := strconv.Atoi(step["rows"].String) // NULL for a step that reads nothing
			access, extra, kind := step["type"].String, step["Extra"].String, step["select_type"].String
			whole := access == "ALL" || access == "index" || kind == "DERIVED" || kind == "UNION" || strings.Contains(extra, "filesort") || strings.Contains(extra, "temporary")
			if name := step["table"].String; whole && size > pageLimit && (table == "" || table[0] == '<') {
				table = name
			}
		}
		return err
	})
	return table, err
}

func (s source) checkClock(ctx context.Context, newest string) (warnings []Warning) {
	if s.stamp != timeStamp {
		return nil
	}
	// The same connection has just answered, and a failure here would only lose a warning.
	_ = s.query(ctx, "SELECT CONCAT(NOW()) FROM DUAL WHERE CAST(? AS DATETIME(6)) > NOW() + INTERVAL 1 MINUTE", []any{newest}, func(rows *sql.Rows) error {
		var now string
		if rows.Next() && rows.Scan(&now) == nil {
			warnings = []Warning{{
				fmt.Sprintf("The newest changed_at, %s, is ahead of the server's clock, %s, so every poll reads such rows again.", newest, now),
				`Set time_zone to the zone in which changed_at is written, such as "+08:00".`,
			}}
		}
		return nil
	})
	return warnings
}

// Finding is what the link would do about one id.
type Finding struct {
	ID int64
	// Product has no ID if the catalogue lacks it.
	Product catalog.Listing
	// Read is the row's values, or nil if there is no row or it is not valid.
	Read, Change catalog.Patch
	// Missing says that the product's row has gone since the link last saw it.
	Missing bool
	Notes   []Note
}

// DryRun compares everything, as the link would, and changes nothing.
func (l *Link) DryRun(ctx context.Context, store *Store, visit func(Finding)) (err error) {
	r := l.newRun(store, nil)
	if r.source, err = l.prepare(ctx); err != nil {
		return l.blame(err)
	}
	unnamed, err := r.badIDs(ctx)
	if err != nil {
		return err
	}
	if unnamed.next.notes != nil {
		visit(Finding{Notes: unnamed.next.notes})
	}
	for after := int64(0); after < math.MaxInt64 && err == nil; {
		after, err = r.dryRunPage(ctx, after, visit)
	}
	return err
}

func (r *run) dryRunPage(ctx context.Context, after int64, visit func(Finding)) (end int64, err error) {
	began := time.Now()
	pairs, end, err := r.loadPage(ctx, after)
	if err != nil {
		return 0, err
	}
	for _, p := range pairs {
		r.planOwned(p)
	}
	if err := r.vet(ctx, pairs); err != nil {
		return 0, err
	}
	for _, p := range pairs {
		r.planRecord(p, r.db.Now())
		found := Finding{ID: p.id, Product: p.product, Change: p.change, Missing: p.next.Presence == missing, Notes: p.next.notes.without(Unwritten)}
		if p.row != nil {
			if values, err := p.row.over(catalog.Blank(), r.source.fields); err == nil {
				found.Read = patchOf(values, r.source.fields)
			}
		}
		visit(found)
	}
	return end, r.keepPace(ctx, began, len(pairs))
}
