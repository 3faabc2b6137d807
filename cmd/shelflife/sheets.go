package main

import (
	"os"

	"golang.org/x/term"

	"github.com/shelflife/shelflife/cmd/sheetcli"
)

type sheetCommands struct {
	Import importCommand `cmd:"" help:"Change or create products from a CSV, TSV, XLSX or JSON Lines file."`
	Export exportCommand `cmd:"" help:"Write products to a CSV or XLSX file."`
}

func terminal() sheetcli.Terminal {
	attended := term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) //nolint:gosec // descriptors are small
	return sheetcli.Terminal{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Attended: attended}
}
