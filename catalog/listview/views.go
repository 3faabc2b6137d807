// Package listview stores what staff keep of the product list, which is saved views
// and lists of pasted SKUs, and reads the filters that depend on stored things.
package listview

import (
	"context"
	"errors"
	"net/url"
	"strconv"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/declared"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

// The limits on saved views.
const (
	maxViews      = 50
	maxNameLength = 64
	maxQueryBytes = 8 << 10
)

// Store keeps views and pasted lists. All staff share them.
type Store struct {
	db       *database.DB
	products *catalog.Store
	fields   *declared.Store
}

// NewStore returns the views and lists kept in db.
func NewStore(db *database.DB, fields *declared.Store) *Store {
	return &Store{db: db, products: catalog.NewStore(db), fields: fields}
}

// A SavedView is a query of the product list, with its columns and order, under a name.
type SavedView struct {
	ID    int64
	Name  string
	Query string
	// ListID is the pasted list that Query names, which is kept as long as the view.
	ListID  int64
	SavedBy string
}

// Views returns the saved views, by name.
func (s *Store) Views(ctx context.Context) (views []SavedView, err error) {
	err = s.db.WithContext(ctx).Order("name").Find(&views).Error
	return views, err
}

// Save adds a view. It never replaces one, which a colleague may rely on.
func (s *Store) Save(ctx context.Context, actor, name string, query url.Values) error {
	name, fault := catalog.ParseLine(name, maxNameLength)
	view := SavedView{Name: name, Query: query.Encode(), SavedBy: actor}
	view.ListID, _ = strconv.ParseInt(query.Get(ListParam), 10, 64) // zero if there is none
	var count int64
	switch err := s.db.WithContext(ctx).Model(&view).Count(&count).Error; {
	case err != nil:
		return err
	case fault != nil:
		return fault.On("name")
	case name == "":
		return problem.Invalid("required", "This cannot be empty.").On("name")
	case view.Query == "":
		return problem.Invalid("view_empty", "Choose a filter, an order or columns first.")
	case len(view.Query) > maxQueryBytes:
		return problem.TooLarge("view_too_long", "These filters are too long to save.")
	case count >= maxViews:
		return problem.Conflict("too_many_views", "There are already %s views, which is the limit. Delete one first.", strconv.Itoa(maxViews))
	}
	err := s.db.Write(ctx, func(tx *gorm.DB) error { return tx.Create(&view).Error })
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return problem.Conflict("view_taken", "There is already a view named “%s”. Choose another name, or delete that one first.", name).On("name")
	}
	return err
}

// Delete removes a view, if it is still there.
func (s *Store) Delete(ctx context.Context, id int64) error {
	return s.db.Write(ctx, func(tx *gorm.DB) error { return tx.Delete(&SavedView{}, id).Error })
}
