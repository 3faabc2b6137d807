package app

import (
	"context"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/loop"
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

func openDatabase(ctx context.Context, life *lifecycle, flags DatabaseFlags) (*database.DB, error) {
	db, err := flags.Open(ctx)
	if err != nil {
		return nil, err
	}
	life.onStop(func(context.Context) { _ = db.Close() })
	life.repeat(loop.Loop{Name: "database_clock", Every: 5 * time.Second, Timeout: 5 * time.Second}, db.SyncClock)
	return db, nil
}
