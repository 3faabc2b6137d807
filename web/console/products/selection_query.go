package products

import (
	"net/url"

	"github.com/shelflife/shelflife/catalog/batch"
)

// ParseSelection reads the products that a link from the list names: the ticked
// ids, or else the list's own query and the ids that were unticked.
func ParseSelection(query url.Values) (selection batch.Selection, err error) {
	if query.Get("ids") != "" {
		selection.IDs, err = parseIDs(query.Get("ids"))
		return selection, err
	}
	selection.Filter = new(ParseFilter(query))
	selection.Except, err = parseIDs(query.Get("except"))
	return selection, err
}
