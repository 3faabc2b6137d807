package main

import (
	"context"
	"log/slog"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/app"
	"github.com/shelflife/shelflife/cmd/sheetcli"
)

type exportCommand struct {
	File   string `arg:"" default:"-" help:"The file to write. Without it, standard output."`
	Format string `placeholder:"csv|xlsx" help:"The file's format. By default that of its extension, or else CSV."`

	Search    string `placeholder:"TEXT" help:"Only products whose SKU or name starts with this, or that have this id."`
	Anywhere  bool   `help:"Let --search match within a SKU or name too."`
	Status    string `enum:",on_sale,withdrawn" default:"" placeholder:"on_sale|withdrawn" help:"Only products with this status."`
	Tag       string `help:"Only products with this campaign tag."`
	FlashSale *bool  `negatable:"" help:"Only products with the flash-sale switch on, or off."`
	Batch     int64  `placeholder:"ID" help:"The products that this batch changes, in place of a filter."`
	app.DatabaseFlags
}

func (c *exportCommand) Run(ctx context.Context, log *slog.Logger) error {
	db, err := c.Open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	return sheetcli.Export{
		Path: c.File, Format: c.Format, BatchID: c.Batch,
		Filter: catalog.Filter{Search: c.Search, Anywhere: c.Anywhere, Status: catalog.Status(c.Status), CampaignTag: c.Tag, FlashSale: c.FlashSale},
	}.Run(ctx, db, terminal(), log)
}
