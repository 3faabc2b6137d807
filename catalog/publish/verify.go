package publish

import (
	"context"
	"slices"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/detail"
)

// A verdict is how an entry stands to the version that a batch made.
type verdict int

const (
	// upToDate: there is no entry, or it has this version or a later one.
	upToDate verdict = iota
	outdated
	// unproven: its number is between the batch's and the stored one, so there
	// is nothing to compare it with.
	unproven
	// fromCopy: a copy of the database wrote it.
	fromCopy
)

// A finding is what a look found for one row.
type finding struct {
	cachesvc.Sighting
	verdict verdict
}

// A stamp identifies one state of a product. A version number alone does not:
// after a restore, or plain SQL, later edits use the same numbers again.
type stamp struct {
	ID, Version int64
	UpdatedAt   time.Time
	Status      catalog.Status
}

// matches reports whether an entry was filled from the stamped row. A product
// that does not exist has the zero stamp.
func (s stamp) matches(entry cachesvc.Entry[*detail.Product]) bool {
	if entry.Version != s.Version || entry.Found != (s.Status == catalog.OnSale) {
		return false
	}
	if !entry.Found {
		return true
	}
	document, err := entry.Value.At(s.UpdatedAt).Document()
	return err == nil && document.UpdatedAt.Equal(s.UpdatedAt)
}

// verify gives each sighting its verdict. The database is read after Redis, so
// an entry that was filled from it is never the newer of the two.
func (p *Publisher) verify(ctx context.Context, rows []promiseRow, sightings []cachesvc.Sighting) ([]finding, error) {
	findings := make([]finding, len(rows))
	var unsure []int
	for i, s := range sightings {
		switch findings[i].Sighting = s; {
		case s.OtherOrigin:
			findings[i].verdict = fromCopy
		// Once a look has found nothing older, every entry was filled after the batch.
		case s.Cached && (rows[i].State != cleared || s.Version < rows[i].Version):
			unsure = append(unsure, i)
		}
	}
	stamps, err := p.stamps(ctx, productIDs(rows, unsure))
	if err != nil {
		return nil, err
	}
	var sameNumber []int
	for _, i := range unsure {
		switch cached, stored := findings[i].Version, stamps[rows[i].ProductID].Version; {
		case cached == stored:
			sameNumber = append(sameNumber, i)
		case cached < rows[i].Version || cached > stored:
			findings[i].verdict = outdated
		default:
			findings[i].verdict = unproven
		}
	}
	inspectCtx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	entries, _ := p.inspect(inspectCtx, productIDs(rows, sameNumber)) // each holds its own error
	for n, i := range sameNumber {
		switch f, entry := &findings[i], entries[n]; {
		case entry.Err != nil:
			f.Err = entry.Err
		case entry.Version != f.Version || !entry.FilledAt.Equal(f.FilledAt):
			f.verdict = unproven // it has been replaced since the look
		case !stamps[rows[i].ProductID].matches(entry):
			f.verdict = outdated
		}
	}
	return findings, nil
}

func (p *Publisher) stamps(ctx context.Context, ids []int64) (map[int64]stamp, error) {
	byID := make(map[int64]stamp, len(ids))
	for chunk := range slices.Chunk(ids, idsPerQuery) {
		var stamps []stamp
		err := p.db.WithContext(ctx).Raw("SELECT id, version, updated_at, status FROM shelflife_products WHERE id IN ?", chunk).Scan(&stamps).Error
		if err != nil {
			return nil, err
		}
		for _, s := range stamps {
			byID[s.ID] = s
		}
	}
	return byID, nil
}

// productIDs returns the ids of the rows at the given places.
func productIDs(rows []promiseRow, places []int) []int64 {
	ids := make([]int64, len(places))
	for n, i := range places {
		ids[n] = rows[i].ProductID
	}
	return ids
}
