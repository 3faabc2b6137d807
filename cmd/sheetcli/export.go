package sheetcli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/settings"
)

// Export is one run of `shelflife export`.
type Export struct {
	Path string
	// Format, if empty, follows the path's extension.
	Format string
	Filter catalog.Filter
	// BatchID, if not zero, picks the products in place of Filter.
	BatchID int64
}

// Run writes the file.
func (e Export) Run(ctx context.Context, db *database.DB, terminal Terminal, log *slog.Logger) error {
	format, err := table.ParseFormat(e.Format)
	if err != nil {
		return withFlagNames(err)
	}
	if e.Format == "" {
		format = formatOf(e.Path)
	}
	if e.BatchID != 0 && e.Filter != (catalog.Filter{}) {
		return errors.New("--batch cannot be combined with a filter")
	}
	batches := batch.NewStore(db, settings.Defaults, log) // reading batches takes no settings
	defer batches.Close(ctx)
	exporter := sheet.NewExporter(catalog.NewStore(db), batches)

	var count int
	write := func(to io.Writer) (err error) {
		if e.BatchID != 0 {
			count, err = exporter.Batch(ctx, to, format, e.BatchID)
		} else {
			count, err = exporter.Products(ctx, to, format, e.Filter)
		}
		return err
	}
	if e.Path == Stream {
		return write(terminal.Out)
	}
	if err := writeFile(e.Path, write); err != nil {
		return err
	}
	fmt.Fprintf(terminal.Out, "Products written to %s: %d.\n", e.Path, count)
	return nil
}
