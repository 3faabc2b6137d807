package batch

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"iter"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Spec describes a batch, apart from its items.
type Spec struct {
	Actor  string
	Source Source
	// Note is the author's own words, and a sale's name.
	Note string
	Mode Mode
	// Currency is given to new products that name none.
	Currency string
	// Either of StartsAt and EndsAt makes the batch a timed sale. Without the
	// first it starts at once; without the second it runs until it is ended.
	StartsAt, EndsAt *time.Time
	// EffectiveAt makes the batch a planned change: its values become the regular ones then.
	EffectiveAt *time.Time
	// Key makes a request safe to repeat: while the actor has a batch staged
	// under this key, staging returns that batch. Request is what was asked, or a
	// hash of it. The same key with another Request is refused.
	Key, Request string
	// Maker is the user who made the token, if Actor is one. They cannot approve the batch.
	Maker string
	// File is set by an import.
	File *File
	// OnlyFields, if not zero, are all that the author may change. A row that
	// changes another is Invalid, and an undo or a sale's end that does is refused.
	OnlyFields catalog.Fields

	kind                   Kind
	undoOf, saleID, planID int64
}

// Mode says what to do with an item according to whether its product exists.
type Mode int

// The modes.
const (
	Update Mode = iota // change it; report it as unmatched if it does not exist
	Create             // create it; report a conflict if it exists
	Upsert             // change it or create it
)

// Item asks for a change to one product.
type Item struct {
	// Line is where the item stands in its source. Zero means its position.
	Line int
	// ID names the product, or else SKU does. With both, Update checks that they
	// agree, and the other modes give the product that SKU.
	ID  int64
	SKU string
	// Version, if not zero, is a version that the product must still have. Any
	// later change is a conflict, whichever fields it touched.
	Version int64
	// Base, if not zero, is the version that the author saw. Only the fields of Set
	// that differ from that version are edits, and only a later change to one of
	// them is a conflict.
	Base int64
	// Seen may add to Base the texts that the author was shown. They reveal changes
	// by plain SQL, which make no version.
	Seen catalog.Patch
	Set  catalog.Patch
	// Attributes changes single attributes, after Set. It holds texts as they were
	// typed, by key, and a blank removes its key. SeenAttributes is their Seen.
	Attributes, SeenAttributes map[string]string
	// AttributesPatch, if not empty, is a JSON merge patch for the attributes.
	AttributesPatch string
	// Problem is a fault that the source found, as one or more *problem.Error.
	// The item is then kept only to be listed.
	Problem error
	// Check, if not nil, may refuse the values that the item results in.
	Check func(next catalog.Values) *problem.Error
	// LeaveSale takes the product out of the sale, in StageSaleChange.
	LeaveSale bool

	price *repricer
	// undo is the applied row that the item takes back, and staged the row of a
	// draft that it brings up to date.
	undo, staged *Row
	// guards are those that an earlier staging found, and that only it could.
	guards Guards
	// restaged says that the item was made from a row of an earlier draft.
	restaged bool
	// keyChanges are the changes to attributes that an earlier staging worked out.
	keyChanges []catalog.AttributeChange
	// declared is set by the stager, if the item changes attributes.
	declared catalog.DeclaredFields
}

// Items is a stream of items. An error in it abandons the batch.
type Items = iter.Seq2[Item, error]

// ItemsOf streams items that are already in memory.
func ItemsOf(items ...Item) Items {
	return func(yield func(Item, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

// MaxNoteLength limits Spec.Note, in characters.
const MaxNoteLength = 255

// header checks the spec, and returns the batch that it begins.
func (spec Spec) header(now time.Time) (Batch, error) {
	b := Batch{
		Kind: spec.kind, Source: spec.Source, State: Staging, Actor: spec.Actor, Maker: spec.Maker, File: spec.File,
		UndoOf: spec.undoOf, SaleID: spec.saleID, CreatedAt: now, TouchedAt: now,
	}
	if spec.Key != "" {
		b.RequestKey, b.RequestHash = new(spec.requestKey()), hashOf(spec.Request)
	}
	var problems []error
	var err *problem.Error
	if b.Note, err = catalog.ParseLine(spec.Note, MaxNoteLength); err != nil {
		problems = append(problems, err.On("note"))
	}
	if spec.EffectiveAt != nil {
		problems = append(problems, spec.planHeader(&b, now))
		return b, errors.Join(problems...)
	}
	if spec.StartsAt == nil && spec.EndsAt == nil {
		b.Kind = Edit
		return b, errors.Join(problems...)
	}

	if b.Kind == "" {
		b.Kind = SalePlan
	}
	stored := func(t time.Time) *time.Time { return new(t.UTC().Truncate(time.Microsecond)) }
	if b.StartsAt = &now; spec.StartsAt != nil {
		b.StartsAt = stored(*spec.StartsAt)
	}
	if spec.EndsAt != nil {
		b.EndsAt = stored(*spec.EndsAt)
	}
	if spec.Mode != Update {
		problems = append(problems, problem.Invalid("sale_creates", "A timed sale cannot create products.").On("starts_at"))
	}
	return b, errors.Join(append(problems, checkPeriod(b.Period(), now))...)
}

const yearsAhead = 10

func errTooFar() *problem.Error {
	return problem.Invalid("out_of_range", "This is more than ten years from now.")
}

func checkPeriod(period catalog.Period, now time.Time) error {
	horizon := now.AddDate(yearsAhead, 0, 0)
	switch {
	case period.OverAt(now):
		return problem.Invalid("sale_over", "The sale's end has already passed.").On("ends_at")
	case period.OverAt(period.StartsAt):
		return problem.Invalid("sale_backwards", "The sale must end after it starts.").On("ends_at")
	case period.StartsAt.After(horizon) || period.StartsAt.Before(now.AddDate(-yearsAhead, 0, 0)):
		return errTooFar().On("starts_at")
	case period.EndsAt != nil && period.EndsAt.After(horizon):
		return errTooFar().On("ends_at")
	}
	return nil
}

func (spec Spec) requestKey() string { return hashOf(spec.Actor + "\x00" + spec.Key) }

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
