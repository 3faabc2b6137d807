package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/shelflife/shelflife/catalog/link"
	"github.com/shelflife/shelflife/cmd/internal/app"
)

type linkCommand struct {
	Check  linkCheckCommand  `cmd:"" help:"Show how a link file reads the shop's table, and what it would change. Nothing is changed."`
	Remove linkRemoveCommand `cmd:"" help:"End the link, so that every field can be edited again. The products stay."`
}

type linkCheckCommand struct {
	File string `arg:"" help:"The link file."`
	Rows uint   `default:"5" env:"-" help:"How many rows to show of each kind."`
	app.DatabaseFlags
}

func (c *linkCheckCommand) Run(ctx context.Context, log *slog.Logger) error {
	l, err := link.Open(c.File)
	if err != nil {
		return err
	}
	defer l.Close()
	examination, err := l.Examine(ctx)
	if err != nil {
		return err
	}
	printExamination(os.Stdout, examination)
	return c.WithLinkStore(ctx, log, func(store *link.Store) error {
		report := linkReport{examples: c.Rows}
		if err := l.DryRun(ctx, store, report.add); err != nil {
			return err
		}
		report.print(os.Stdout)
		return nil
	})
}

type linkRemoveCommand struct {
	app.DatabaseFlags
}

func (c *linkRemoveCommand) Run(ctx context.Context, log *slog.Logger) error {
	if err := c.WithLinkStore(ctx, log, func(store *link.Store) error { return store.Remove(ctx, commandLine) }); err != nil {
		return err
	}
	fmt.Println("There is no link now. Every field can be edited.")
	return nil
}
