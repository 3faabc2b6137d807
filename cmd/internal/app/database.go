package app

import (
	"context"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/joblease"
)

// DatabaseFlags say where the data is. Every command that needs it has them.
type DatabaseFlags struct {
	DB      string `name:"db" placeholder:"URL" help:"MySQL or MariaDB, as mysql://user:password@host:3306/name. Without it, SQLite in --data-dir."`
	DataDir string `default:"./data" help:"Where the SQLite file is kept."`
	DBConns int    `name:"db-conns" default:"32" help:"The most connections that one instance opens."`
}

// Open connects to the database and migrates it.
func (f DatabaseFlags) Open(ctx context.Context) (*database.DB, error) {
	if f.DBConns < minDBConns {
		return nil, fmt.Errorf("--db-conns must be at least %d", minDBConns)
	}
	db, err := database.Open(ctx, database.Config{URL: f.DB, DataDir: f.DataDir, MaxConns: f.DBConns})
	if err != nil {
		return nil, err
	}
	if err := db.Migrate(ctx); err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

// minDBConns leaves room for a batch, background jobs and customers at once.
const minDBConns = 8

func (a *App) openDatabase(ctx context.Context) (err error) {
	if a.db, err = a.config.Open(ctx); err != nil {
		return err
	}
	a.onStop(func(context.Context) { _ = a.db.Close() })
	a.leases = joblease.New(a.db, a.log)
	a.background(a.every(5*time.Second, "read the database's clock", a.db.SyncClock))
	return nil
}

// DB returns the instance's database.
func (a *App) DB() *database.DB { return a.db }
