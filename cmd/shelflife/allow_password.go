package main

import (
	"context"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/internal/access"
)

type userAllowCommand struct {
	User string        `arg:"" default:"admin" help:"The user's name."`
	For  time.Duration `default:"1h" help:"For how long, up to 24h. 0s ends it now."`
	accessFlags
}

func (c *userAllowCommand) Run(ctx context.Context) error {
	return c.with(ctx, func(store *access.Store) error {
		until, err := store.AllowPassword(ctx, commandLine, c.User, c.For)
		switch {
		case err != nil:
			return err
		case c.For == 0:
			fmt.Printf("%s can no longer sign in while passwords are off.\n", c.User)
		default:
			fmt.Printf("%s can sign in by password until %s. If it is lost, `shelflife user reset-password` makes a new one.\n",
				c.User, until.Local().Format(time.RFC3339))
		}
		return nil
	})
}
