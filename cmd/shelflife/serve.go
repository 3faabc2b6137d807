package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/shelflife/shelflife/cmd/internal/app"
)

type serveCommand struct {
	app.Config
}

func (c *serveCommand) Run(ctx context.Context, log *slog.Logger) error {
	instance, err := app.Start(ctx, c.Config, log)
	if err != nil {
		return err
	}
	log.Info("serving", "api", instance.APIURL(), "console", instance.ConsoleURL(), "version", version())
	instance.Welcome(os.Stdout)
	return instance.Run(ctx)
}
