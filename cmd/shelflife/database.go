package main

import (
	"context"
	"fmt"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/app"
)

// commandLine is the actor in history for what a command changes.
const commandLine = "system:command line"

type migrateCommand struct {
	app.DatabaseFlags
}

func (c *migrateCommand) Run(ctx context.Context) error {
	db, err := c.Open(ctx)
	if err != nil {
		return err
	}
	fmt.Println("The schema is up to date.")
	return db.Close()
}

type seedCommand struct {
	Count int `default:"1000" help:"How many products to add, with ids from 1."`
	app.DatabaseFlags
}

func (c *seedCommand) Run(ctx context.Context) error {
	db, err := c.Open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := catalog.NewStore(db).Seed(ctx, c.Count, nil); err != nil {
		return err
	}
	fmt.Printf("Added sample products with ids 1 to %d.\n", c.Count)
	return nil
}
