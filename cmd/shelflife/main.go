// Command shelflife serves product details from a cache that nobody
// invalidates, and the console in which staff edit them.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/redisconn"
)

type cli struct {
	LogFormat string     `enum:"text,json" default:"text" help:"How log lines are written: text or json."`
	LogLevel  slog.Level `default:"info" help:"The least that is logged: debug, info, warn or error."`

	Serve   serveCommand   `cmd:"" help:"Migrate the database, then serve customers and the console."`
	Migrate migrateCommand `cmd:"" help:"Bring the database's schema up to date."`
	Seed    seedCommand    `cmd:"" help:"Add sample products to an empty catalogue."`
	sheetCommands
	Link  linkCommand  `cmd:"" help:"Check or remove the link to the shop's own tables."`
	User  userCommand  `cmd:"" help:"Manage the people who sign in."`
	Token tokenCommand `cmd:"" help:"Manage tokens for the admin API."`
	redisCommands
	Version versionCommand `cmd:"" help:"Print the version."`
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "shelflife:", strings.ReplaceAll(err.Error(), "\n", "; "))
		os.Exit(1)
	}
}

func run() error {
	var flags cli
	parser := kong.Must(&flags,
		kong.Name("shelflife"),
		kong.Description("A product-detail service whose cache is never invalidated, and a console that says when customers will see each edit."),
		kong.DefaultEnvars("SHELFLIFE"),
		kong.Resolvers(kong.ResolverFunc(fromFile)),
		kong.ConfigureHelp(kong.HelpOptions{NoExpandSubcommands: true}),
	)
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	log := flags.logger()
	redisconn.LogTo(log)
	command.BindTo(ctx, (*context.Context)(nil))
	return database.Explain(command.Run(log))
}

func (c *cli) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}
