// Command lab runs caching strategies and libraries on the same work as
// Shelflife, and reports how each does. It is a module of its own, so that its
// peers and its deletes never enter the product.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

type cli struct {
	Run  runCommand  `cmd:"" default:"withargs" help:"Run experiments, and bring the report up to date."`
	Host hostCommand `cmd:"" hidden:"" help:"Serve one strategy or peer."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := execute(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

func execute(ctx context.Context, args []string, out io.Writer) error {
	command, err := kong.Must(&cli{},
		kong.Name("lab"),
		kong.Description("Caching strategies and libraries, side by side with Shelflife."),
		kong.Vars{"experiments": strings.Join(experimentNames(), ",")},
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.BindTo(out, (*io.Writer)(nil)),
	).Parse(args)
	if err != nil {
		return err
	}
	return command.Run(commandLine(args))
}
