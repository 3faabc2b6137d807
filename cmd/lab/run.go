package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shelflife/shelflife/cmd/lab/experiment"
	"github.com/shelflife/shelflife/cmd/lab/report"
	"github.com/shelflife/shelflife/cmd/lab/rig"
)

type runCommand struct {
	Experiments []string `arg:"" optional:"" enum:"${experiments}" help:"Any of ${experiments}. All, if none is named."`
	Out         string   `default:"lab-results" type:"path" help:"Where the report is written. It keeps the results of experiments that are not run again."`
	Shelflife   string   `default:"bin/shelflife" type:"existingfile" help:"The binary to measure."`
	Released    string   `type:"existingfile" placeholder:"FILE" help:"The latest release's binary, to measure beside it."`
	DataDir     string   `placeholder:"DIR" help:"Keep the database here, so that the next run need not seed it."`
	experiment.Settings
}

// commandLine is recorded with each result.
type commandLine []string

func experimentNames() (names []string) {
	for _, e := range experiment.All() {
		names = append(names, e.Name)
	}
	return names
}

func (c *runCommand) Run(ctx context.Context, out io.Writer, args commandLine) error {
	findings, err := report.Open(c.Out)
	if err != nil {
		return err
	}
	servers, err := rig.Start(ctx, c.Shelflife, c.Released, c.DataDir)
	if err != nil {
		return err
	}
	defer servers.Stop()
	machine, err := servers.Machine(ctx)
	if err != nil {
		return err
	}

	chosen := slices.DeleteFunc(experiment.All(), func(e experiment.Experiment) bool {
		return len(c.Experiments) > 0 && !slices.Contains(c.Experiments, e.Name)
	})
	progress, began := log.New(out, "", 0), time.Now()
	for i, e := range chosen {
		result, err := e.Run(experiment.Lab{Settings: c.Settings, Rig: servers, Progress: func(step string) {
			progress.Printf("%6v  %s (%d of %d)  %s", time.Since(began).Round(time.Second), e.Name, i+1, len(chosen), step)
		}}, ctx)
		if ctx.Err() != nil {
			return fmt.Errorf("stopped during %s; the results before it are in %s", e.Name, c.Out)
		} else if err != nil {
			return fmt.Errorf("%s: %w", e.Name, err)
		}
		result.Name, result.Machine, result.At = e.Name, machine, time.Now()
		result.Command = strings.TrimSpace("lab " + strings.Join(args, " "))
		result.DropUnmeasured()
		result.Print(out)
		findings.Put(result, experimentNames())
		if err := findings.Save(c.Out); err != nil {
			return err
		}
	}
	progress.Printf("\nThe report is %s. Beside it are %s and %s.", filepath.Join(c.Out, report.HTMLFile), report.MarkdownFile, report.JSONFile)
	return nil
}
