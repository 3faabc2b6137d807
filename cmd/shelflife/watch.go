package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/shelflife/shelflife/cmd/internal/app"
)

type watchCommand struct {
	app.WatchAloneConfig
}

func (c *watchCommand) Run(ctx context.Context, log *slog.Logger) error {
	return app.WatchAlone(ctx, c.WatchAloneConfig, os.Stdout, log)
}
