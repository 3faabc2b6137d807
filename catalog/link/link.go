// Package link keeps the catalogue in step with a shop's own tables, through one
// SELECT and, optionally, one UPDATE.
//
// Each field has one owner. The table's fields are read into batches. Those of
// edited_here are read once, when a product is created, and are written back from
// then on, following the change log. Whatever the link cannot settle by itself
// becomes a Note.
package link

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"

	"github.com/shelflife/shelflife/internal/database"
)

// Job is the name of the lease under which Run belongs.
const Job = "link"

// actor is the author of the link's batches.
const actor = "system:link"

// Link is a link file, and the shop's database that it names.
type Link struct {
	file
	path string
	shop *sql.DB
}

// Open reads a link file. It does not connect yet.
func Open(path string) (*Link, error) {
	l := &Link{path: path}
	var err error
	if l.file, err = readFile(path); err == nil {
		l.shop, err = database.OpenForeign(l.Database, l.TimeZone)
	}
	if err != nil {
		return nil, l.blame(err)
	}
	return l, nil
}

// Close closes the connections to the shop's database.
func (l *Link) Close() error { return l.shop.Close() }

func (l *Link) blame(err error) error { return fmt.Errorf("link file %s: %w", l.path, err) }

// Vet refuses a file whose statements are at fault, so that an instance does not
// start with it. It lets pass a shop's database that is down, and statements that
// have worked before: customers are served meanwhile, and the link reports it.
func (l *Link) Vet(ctx context.Context, store *Store, log *slog.Logger) error {
	s, err := store.state(ctx)
	if err != nil || s.Definition == l.definition() {
		return err
	}
	_, err = l.prepare(ctx)
	if _, bad := errors.AsType[badColumns](err); bad || database.IsRefusal(err) {
		return l.blame(err)
	}
	if err != nil {
		log.Warn("the link's statements cannot be checked yet", "error", err)
	}
	return nil
}

// prepare has the server check both statements, and their privileges. The UPDATE
// is not run, since some tables cannot roll back.
func (l *Link) prepare(ctx context.Context) (source, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	if err := l.shop.PingContext(ctx); err != nil {
		return source{}, inSource("database", err)
	}
	s, err := describe(ctx, l.shop, l.Read)
	if err != nil || l.update.fields == 0 {
		return s, err
	}
	statement, err := l.shop.PrepareContext(ctx, l.update.sql)
	if err != nil {
		return s, inSource("write", err)
	}
	return s, statement.Close()
}
