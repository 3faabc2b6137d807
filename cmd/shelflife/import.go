package main

import (
	"context"
	"log/slog"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/cmd/internal/app"
	"github.com/shelflife/shelflife/cmd/sheetcli"
)

type importCommand struct {
	File string `arg:"" help:"The file, or - for standard input."`

	Upsert     bool   `xor:"purpose" help:"Create the products that do not exist. Those that do take all the file's values, also names, tags and floor prices. A file of any size is loaded in batches. Run it again to finish after an interruption."`
	Costs      bool   `xor:"purpose" help:"Read a supplier's prices as costs, and change nothing else."`
	Currency   string `placeholder:"CODE" help:"The currency of new products that name none."`
	StartsAt   string `placeholder:"TIME" help:"Plan a timed sale from this time, such as \"2027-01-01 00:00\" in the shop's zone."`
	EndsAt     string `placeholder:"TIME" help:"When the sale ends."`
	Note       string `help:"What the batch is for. The file's name by default."`
	DryRun     bool   `xor:"ending" help:"Show the preview, and change nothing."`
	Draft      bool   `xor:"ending" help:"Leave the batch as a draft, to review and apply in the console."`
	Yes        bool   `short:"y" help:"Apply without asking, as happens anyway with no terminal."`
	Confirm    bool   `help:"Accept the rows that a guard warns of, such as zero prices, large changes, prices under the floor or the cost, and an export's rows with a new SKU and name."`
	SkipErrors bool   `help:"Leave out problem rows instead of refusing the file."`
	PublishNow *bool  `negatable:"" help:"Refresh cached products instead of waiting for them to expire."`
	Problems   string `placeholder:"FILE" help:"Write the problem rows to this CSV or XLSX file."`

	EffectiveAt string `placeholder:"TIME" help:"Make the file's values the regular ones from this time, such as \"2027-01-01 00:00\" in the shop's zone."`

	Reading readingFlags `embed:"" group:"Reading the file"`
	Columns columnFlags  `embed:"" group:"Columns, each by its header, its letter, or none"`
	app.DatabaseFlags
}

type readingFlags struct {
	Encoding     string `default:"utf-8" help:"The text's encoding, such as gb18030, big5, utf-16le or windows-1252."`
	Sheet        string `placeholder:"NAME" help:"The workbook's sheet."`
	HeaderLine   string `placeholder:"N" help:"The line that names the columns, or none."`
	NumberFormat string `placeholder:"point|comma" help:"What stands before the decimals: 1,234.56 or 1.234,56. Without it, ambiguous prices are refused."`
}

type columnFlags struct {
	SKUColumn         string   `name:"sku-column" placeholder:"COLUMN" help:"The SKU."`
	PriceColumn       string   `placeholder:"COLUMN" help:"The price."`
	IDColumn          string   `name:"id-column" placeholder:"COLUMN" help:"The product's id."`
	NameColumn        string   `placeholder:"COLUMN" help:"The name."`
	DescriptionColumn string   `placeholder:"COLUMN" help:"The description."`
	CurrencyColumn    string   `placeholder:"COLUMN" help:"The currency."`
	FloorPriceColumn  string   `placeholder:"COLUMN" help:"The floor price."`
	CostColumn        string   `placeholder:"COLUMN" help:"The cost."`
	CampaignTagColumn string   `placeholder:"COLUMN" help:"The campaign tag."`
	WeightColumn      string   `placeholder:"COLUMN" help:"The recommendation weight."`
	FlashSaleColumn   string   `placeholder:"COLUMN" help:"The flash-sale switch."`
	StatusColumn      string   `placeholder:"COLUMN" help:"Whether it is on sale or withdrawn."`
	AttributesColumn  string   `placeholder:"COLUMN" help:"The attributes, as a JSON object."`
	VersionColumn     string   `placeholder:"COLUMN" help:"An export's version, against which each row is compared. With none, every filled cell is imported."`
	AttributeColumn   []string `placeholder:"COLUMN" sep:"none" help:"A column to keep as an attribute, under its header. Repeat it for more."`
}

func (c *importCommand) Run(ctx context.Context, log *slog.Logger) error {
	choices, err := c.choices()
	if err != nil {
		return err
	}
	db, err := c.Open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	return sheetcli.Import{
		Path: c.File, Choices: choices, Actor: commandLine, Note: c.Note, StartsAt: c.StartsAt, EndsAt: c.EndsAt, EffectiveAt: c.EffectiveAt,
		Options: batch.Options{Confirm: c.Confirm, SkipErrors: c.SkipErrors, PublishNow: c.PublishNow},
		DryRun:  c.DryRun, Draft: c.Draft, Yes: c.Yes, ProblemsPath: c.Problems,
	}.Run(ctx, db, terminal(), log)
}

func (c *importCommand) choices() (choices sheet.Choices, err error) {
	in := c.Columns
	choices = sheet.Choices{
		Encoding: c.Reading.Encoding, Sheet: c.Reading.Sheet, Numbers: sheet.NumberFormat(c.Reading.NumberFormat),
		Currency: c.Currency, AttributeColumns: in.AttributeColumn,
		Columns: map[sheet.Role]string{
			sheet.RoleID: in.IDColumn, sheet.RoleSKU: in.SKUColumn, sheet.RoleName: in.NameColumn,
			sheet.RoleDescription: in.DescriptionColumn, sheet.RolePrice: in.PriceColumn, sheet.RoleCurrency: in.CurrencyColumn,
			sheet.RoleFloorPrice: in.FloorPriceColumn, sheet.RoleCampaignTag: in.CampaignTagColumn, sheet.RoleWeight: in.WeightColumn,
			sheet.RoleFlashSale: in.FlashSaleColumn, sheet.RoleStatus: in.StatusColumn, sheet.RoleAttributes: in.AttributesColumn,
			sheet.RoleVersion: in.VersionColumn, sheet.RoleCost: in.CostColumn,
		},
	}
	if c.Upsert {
		choices.Purpose = sheet.Upsert
	}
	if c.Costs {
		choices.Purpose = sheet.Costs
	}
	choices.HeaderLine, err = sheet.ParseHeaderLine(c.Reading.HeaderLine)
	return choices, err
}
