package sheet

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

// MaxUploadBytes limits a file that comes over HTTP.
const MaxUploadBytes = table.MaxWorkbookBytes

// Importer turns files into batches.
type Importer struct {
	products *catalog.Store
	batches  *batch.Store
	slots    slots
}

// NewImporter returns an Importer that stages its drafts in batches.
func NewImporter(products *catalog.Store, batches *batch.Store) *Importer {
	return &Importer{products: products, batches: batches, slots: newSlots()}
}

// LikelyPurpose returns what a file is probably for. With nothing on sale, as in
// an empty shop or after its first load was undone, that is adding products.
func (im *Importer) LikelyPurpose(ctx context.Context) (Purpose, error) {
	ids, err := im.products.IDs(ctx, catalog.Filter{Status: catalog.OnSale}, 1)
	if len(ids) == 0 {
		return Upsert, err
	}
	return Update, err
}

// Inspect reads only a file's first rows. The File comes back closed.
func (im *Importer) Inspect(ctx context.Context, content io.Reader, choices Choices) (*File, error) {
	release, err := im.slots.acquire(ctx)
	if err != nil {
		return &File{Table: &table.Reader{}}, err
	}
	defer release()
	file, err := OpenContext(ctx, content, choices)
	if err != nil {
		return file, err
	}
	return file, file.Close()
}

// Stage makes one draft of a whole file, and returns it with the layout that it
// used. It sets spec's Source, Mode and Currency, and adds to its File and Request.
func (im *Importer) Stage(ctx context.Context, content io.Reader, choices Choices, spec batch.Spec) (batch.Batch, Layout, error) {
	if choices = choices.For(spec); choices.Purpose == Sale && spec.StartsAt == nil && spec.EndsAt == nil {
		return batch.Batch{}, Layout{}, problem.Invalid("required", "Give the sale a start, an end, or both.").On("starts_at")
	}
	release, err := im.slots.acquire(ctx)
	if err != nil {
		return batch.Batch{}, Layout{}, err
	}
	defer release()

	digest := sha256.New()
	file, err := OpenContext(ctx, io.TeeReader(content, digest), choices)
	if err != nil {
		return batch.Batch{}, file.Layout, err
	}
	defer file.Close()
	// Reading to the end first refuses a file that is too long or unreadable
	// before anything is written.
	rows, err := file.readAll(im.batches.CheckSize)
	if err != nil {
		return batch.Batch{}, file.Layout, err
	}
	spec = file.complete(spec)
	spec.Request += hex.EncodeToString(digest.Sum(nil))
	draft, err := im.batches.Stage(ctx, spec, im.streamItems(ctx, file, rows))
	return draft, file.Layout, err
}

func (im *Importer) streamItems(ctx context.Context, file *File, packed []packedRow) batch.Items {
	const rowsPerLookUp = 500
	return func(yield func(batch.Item, error) bool) {
		for chunk := range slices.Chunk(packed, rowsPerLookUp) {
			items, err := im.items(ctx, file, file.unpack(chunk))
			if err != nil {
				yield(batch.Item{}, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
		}
	}
}

// NoteFor makes a file's name fit to be a batch's note.
func NoteFor(fileName string) string {
	return catalog.Excerpt(strings.Join(strings.FieldsFunc(fileName, unicode.IsControl), " "))
}

func (f *File) complete(spec batch.Spec) batch.Spec {
	spec.Source, spec.Currency = batch.FromFile, f.choices.Currency
	if f.choices.Purpose == Upsert {
		spec.Mode = batch.Upsert
	}
	described := f.Describe()
	if spec.File != nil {
		described.UploadID = spec.File.UploadID
	}
	spec.File = described
	return spec
}

// Describe returns what a batch keeps of its file.
func (l Layout) Describe() *batch.File {
	return &batch.File{UnreadColumns: shorten(l.unreadLabels()), UnreadSheets: shorten(l.unreadSheets)}
}

// shorten keeps a list small enough to store with every batch.
func shorten(names []string) []string {
	const most = 200
	if len(names) > most {
		return append(names[:most:most], "…")
	}
	return names
}
