package changelog

import (
	"context"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
)

// Change is a product that has changed, as it is now.
type Change struct {
	catalog.Listing
	// InForce is the product's values with any running sale applied.
	InForce catalog.Values
	Cause   Cause
	// BatchID is the batch that was applied, or that planned the sale.
	BatchID int64
}

// Page is one part of the log. A product may be in it more than once.
type Page struct {
	Changes []Change
	Next    Cursor
	// More says that the log goes on after Next.
	More bool
}

// Read returns up to limit changes after a cursor, oldest first.
func (l *Log) Read(ctx context.Context, after Cursor, limit int) (Page, error) {
	mentions, next, err := l.mentions(ctx, after, limit)
	if err != nil {
		return Page{}, err
	}
	ids := make([]int64, len(mentions))
	for i, m := range mentions {
		ids[i] = m.productID
	}
	listings, err := l.products.ByIDs(ctx, ids)
	if err != nil {
		return Page{}, err
	}
	// The head is read after the products, so that it covers all that they show.
	if next.seen, err = l.head(ctx, after.seen); err != nil {
		return Page{}, err
	}
	page, now := Page{Next: next, More: next.done < next.seen.Position}, l.db.Now()
	for _, m := range mentions {
		if listing, ok := listings[m.productID]; ok { // plain SQL may have deleted it
			inForce, _ := listing.At(now)
			page.Changes = append(page.Changes, Change{Listing: listing, InForce: inForce, Cause: m.Cause, BatchID: m.BatchID})
		}
	}
	return page, nil
}

// A mention is one product of one entry.
type mention struct {
	entry
	productID int64
}

// mentions returns limit of them, or fewer at the end of the log.
func (l *Log) mentions(ctx context.Context, at Cursor, limit int) ([]mention, Cursor, error) {
	var mentions []mention
	for {
		entries, err := l.entries(ctx, at.done, limit)
		if err != nil {
			return nil, at, err
		}
		for _, e := range entries {
			room := limit - len(mentions)
			members, err := l.members(ctx, e, at.key, room+1)
			if err != nil {
				return nil, at, err
			}
			for _, m := range members[:min(len(members), room)] {
				mentions, at.key = append(mentions, mention{e, m.ProductID}), m.Place
			}
			if len(members) > room {
				return mentions, at, nil
			}
			at.done, at.key = e.Position, 0
		}
		if len(entries) < limit {
			return mentions, at, nil
		}
	}
}

// entries returns those that follow a position, and refuses to skip one that has been deleted.
func (l *Log) entries(ctx context.Context, after int64, limit int) ([]entry, error) {
	var entries []entry
	if err := l.db.WithContext(ctx).Where("position > ?", after).Order("position").Limit(limit).Find(&entries).Error; err != nil {
		return nil, err
	}
	if n := len(entries); n > 0 && entries[n-1].Position != after+int64(n) {
		return nil, l.unknownCursor(ctx)
	}
	return entries, nil
}

// A member is a product of an entry. Place orders the entry's members.
type member struct{ Place, ProductID int64 }

func (l *Log) members(ctx context.Context, e entry, after int64, limit int) ([]member, error) {
	if !e.Cause.changesProducts() {
		return nil, nil
	}
	var members []member
	rows, place := l.memberRows(ctx, e, after)
	err := rows.Select(place + " AS place, product_id").Order(place).Limit(limit).Scan(&members).Error
	return members, err
}

// memberRows selects an entry's members after a place, and names the column of places.
func (l *Log) memberRows(ctx context.Context, e entry, after int64) (rows *gorm.DB, place string) {
	db := l.db.WithContext(ctx)
	if e.Cause == BatchApplied {
		return db.Table(l.withIndex("shelflife_batch_rows", "PRIMARY")).
			Where("batch_id = ? AND seq > ? AND outcome IN ('changed', 'created')", e.BatchID, after), "seq"
	}
	// A product that has left the sale is in the entry of the batch that took it out.
	return db.Table("shelflife_offers").Where("sale_id = ? AND retired_by = 0 AND product_id > ?", e.SaleID, after), "product_id"
}

// withIndex names the index for MySQL, whose statistics know nothing of rows just written.
func (l *Log) withIndex(table, index string) string {
	if l.db.IsSQLite() {
		return table
	}
	return table + " FORCE INDEX (" + index + ")"
}
