// Package command forwards to [sheetcli].
//
// Deprecated: use github.com/shelflife/shelflife/cmd/sheetcli.
package command

import (
	"context"
	"log/slog"

	"github.com/shelflife/shelflife/cmd/sheetcli"
	"github.com/shelflife/shelflife/internal/database"
)

// These are not aliases, because a type that moves to another package is an
// incompatible change to apidiff, and to reflection.
type (
	// Terminal is [sheetcli.Terminal].
	Terminal sheetcli.Terminal
	// Import is [sheetcli.Import].
	Import sheetcli.Import
	// Export is [sheetcli.Export].
	Export sheetcli.Export
)

// Stream is [sheetcli.Stream].
const Stream = sheetcli.Stream

// Run is [sheetcli.Import.Run].
func (i Import) Run(ctx context.Context, db *database.DB, terminal Terminal, log *slog.Logger) error {
	return sheetcli.Import(i).Run(ctx, db, sheetcli.Terminal(terminal), log)
}

// Run is [sheetcli.Export.Run].
func (e Export) Run(ctx context.Context, db *database.DB, terminal Terminal, log *slog.Logger) error {
	return sheetcli.Export(e).Run(ctx, db, sheetcli.Terminal(terminal), log)
}
