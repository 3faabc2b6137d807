package main

import (
	"context"
	"os"

	"github.com/shelflife/shelflife/cmd/internal/app"
)

type doctorCommand struct {
	app.DoctorConfig
}

func (c *doctorCommand) Run(ctx context.Context) error {
	report, err := c.Examine(ctx)
	if err != nil {
		return err
	}
	report.Print(os.Stdout)
	return report.Err()
}
