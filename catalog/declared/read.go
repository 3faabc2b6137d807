package declared

import (
	"context"

	"github.com/shelflife/shelflife/catalog"
)

// Texts returns the values that a text field has, in order. It returns none if
// they are more than a menu can hold.
func (s *Store) Texts(ctx context.Context, field catalog.DeclaredField) ([]string, error) {
	const most = 200
	if field.Type != catalog.TextType || !field.Ready {
		return nil, nil
	}
	// Grouping by both columns lets MySQL skip from one value to the next in the index.
	var texts []string
	err := s.db.WithContext(ctx).Model(&fieldValue{}).Where("field_id = ? AND term > ''", field.ID).
		Group("field_id, term").Order("field_id, term").Limit(most+1).Pluck("term", &texts).Error
	if len(texts) > most {
		return nil, err
	}
	return texts, err
}

// Progress returns about how much of a field's index is filled, in percent.
func (s *Store) Progress(ctx context.Context, field catalog.DeclaredField) (int, error) {
	var ids struct{ Lowest, Highest float64 }
	err := s.db.WithContext(ctx).Raw(`SELECT COALESCE((SELECT MIN(id) FROM shelflife_products), 0) AS lowest,
		COALESCE((SELECT MAX(id) FROM shelflife_products), 0) AS highest`).Scan(&ids).Error
	return int(100 * max(float64(field.FilledTo)-ids.Lowest, 0) / (ids.Highest - ids.Lowest + 1)), err
}

// CountMisfits returns how many products have a value that does not fit a field.
// As a list does, it may stop counting, and then sets more.
func (s *Store) CountMisfits(ctx context.Context, field catalog.DeclaredField) (count int, more bool, err error) {
	filter := catalog.Filter{Subset: &catalog.Subset{Values: []catalog.ValueFilter{field.Misfits()}}}
	page, err := catalog.NewStore(s.db).List(ctx, catalog.Query{Filter: filter}) // with no Limit it only counts
	return page.Total, page.More, err
}
