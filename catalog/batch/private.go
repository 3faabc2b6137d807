package batch

import (
	"context"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
)

// privateGuards would tell a viewer something of a private field.
const privateGuards = BelowCost

// hiddenGuards returns the guards that are hidden along with ctx's fields.
func hiddenGuards(ctx context.Context) Guards {
	if catalog.Hidden(ctx).Is(catalog.Private) {
		return privateGuards
	}
	return 0
}

// AfterFind is gorm's hook. It applies catalog.WithHidden to every row that is read.
func (r *Row) AfterFind(tx *gorm.DB) error {
	hidden := catalog.Hidden(tx.Statement.Context)
	if hidden == 0 {
		return nil
	}
	r.Old, r.New = r.Old.Without(hidden), r.New.Without(hidden)
	r.Guards &^= hiddenGuards(tx.Statement.Context)
	for i, p := range r.Problems {
		r.Problems[i] = hidden.Redact(p)
	}
	return nil
}

// AfterFind is gorm's hook. It applies catalog.WithHidden to every batch that is read.
func (b *Batch) AfterFind(tx *gorm.DB) error {
	b.Failure = catalog.Hidden(tx.Statement.Context).Redact(b.Failure)
	if hiddenGuards(tx.Statement.Context) != 0 {
		b.Guarded, b.PrivatelyGuarded = max(b.Guarded-b.PrivatelyGuarded, 0), 0
	}
	return nil
}
