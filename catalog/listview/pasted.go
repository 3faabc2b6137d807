package listview

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/internal/problem"
)

// MaxSKUs limits a pasted list.
const MaxSKUs = 5000

// A PastedList is the products whose SKUs someone pasted.
type PastedList struct {
	ID         int64
	ProductIDs []int64 `gorm:"serializer:json"`
	// Unmatched are the pasted texts that name no product, or more than one.
	Unmatched []string `gorm:"serializer:json"`
	CreatedAt time.Time
}

// Paste stores the products that a text names. It has a SKU on each line, of which
// only the first cell counts, or several with commas, semicolons or spaces between.
func (s *Store) Paste(ctx context.Context, text string) (PastedList, error) {
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		cell, _, _ := strings.Cut(strings.TrimSpace(line), "\t")
		lines = append(lines, cell)
	}
	var list PastedList
	// A SKU may itself hold a comma or a space, so a line is split only if it is none.
	rest, err := s.match(ctx, &list, lines)
	if err != nil {
		return list, err
	}
	var parts []string
	for _, line := range rest {
		parts = append(parts, splitLine(line, len(lines) == 1)...)
	}
	if rest, err = s.match(ctx, &list, parts); err != nil {
		return list, err
	}
	for _, sku := range rest {
		list.Unmatched = append(list.Unmatched, catalog.Excerpt(sku))
	}
	slices.Sort(list.ProductIDs)
	switch list.ProductIDs = slices.Compact(list.ProductIDs); {
	case len(list.ProductIDs)+len(list.Unmatched) == 0:
		return list, problem.Invalid("required", "Paste at least one SKU.").On("skus")
	case len(list.ProductIDs) == 0:
		return list, problem.Invalid("product_not_found", "No product has any of these SKUs.").On("skus")
	}
	return list, s.db.WithContext(ctx).Create(&list).Error
}

// splitLine splits at spaces only a line that stands alone. In a column, "MUG-1 XL"
// is one unknown SKU, and must not select MUG-1.
func splitLine(line string, alone bool) []string {
	separators := ",;，；、"
	if alone && !strings.ContainsAny(line, separators) {
		separators = " "
	}
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// match adds the products of some texts to list, and returns the texts that name none.
func (s *Store) match(ctx context.Context, list *PastedList, texts []string) (unmatched []string, err error) {
	var skus []string
	seen := map[string]bool{"": true}
	for _, text := range texts {
		if sku := strings.TrimSpace(text); !seen[sku] {
			skus, seen[sku] = append(skus, sku), true
		}
	}
	if len(list.ProductIDs)+len(skus) > MaxSKUs {
		return nil, problem.TooLarge("too_many_skus", "At most %s SKUs can be pasted at once. Import a file instead.", strconv.Itoa(MaxSKUs)).On("skus")
	}
	found, err := sheet.FindPasted(ctx, s.products, skus)
	for i, product := range found {
		if product != nil {
			list.ProductIDs = append(list.ProductIDs, product.ID)
		} else {
			unmatched = append(unmatched, skus[i])
		}
	}
	return unmatched, err
}

// List returns the pasted list that a value of ListParam names.
func (s *Store) List(ctx context.Context, param string) (list PastedList, err error) {
	id, _ := strconv.ParseInt(param, 10, 64) // no list has the id zero
	if err = s.db.WithContext(ctx).Take(&list, id).Error; errors.Is(err, gorm.ErrRecordNotFound) {
		err = problem.NotFound("list_gone", "This list of pasted SKUs is no longer kept. Paste them again.").On(ListParam)
	}
	return list, err
}

// Prune deletes the lists that were pasted before a time, and that no view uses.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	return s.db.WithContext(ctx).Where("created_at < ? AND id NOT IN (SELECT list_id FROM shelflife_saved_views)", before).Delete(&PastedList{}).Error
}
