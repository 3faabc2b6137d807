package batch_test

import "maps"

// This file is the model that editors_test.go holds the store to. It knows no
// version, history or bit mask.

// cells are what can be edited of one product. The price includes its currency.
// A sale's cell is empty while the sale does not set it.
type cells map[string]string

const (
	cellPrice       = "price"
	cellWeight      = "weight"
	cellDescription = "description"
	cellSalePrice   = "sale price"
	cellSaleWeight  = "sale weight"
)

// regularOf names the cell that shows through an empty cell of a sale.
var regularOf = map[string]string{cellSalePrice: cellPrice, cellSaleWeight: cellWeight}

func (c cells) inSale() bool { return c[cellSalePrice] != "" || c[cellSaleWeight] != "" }

// A modelRow turns what someone saw of a product into what they want.
type modelRow struct {
	product    int
	saw, wants cells
	undo       bool
	outcome    string
}

// edited returns the cells that the row writes.
func (r *modelRow) edited() map[string]bool {
	edited := map[string]bool{}
	for name := range r.saw {
		if _, ofSale := regularOf[name]; r.saw[name] != r.wants[name] || (ofSale && r.saw.inSale() && !r.wants.inSale()) {
			edited[name] = true
		}
	}
	return edited
}

// settle compares a pending row with the product as it is now.
func (r *modelRow) settle(now cells) {
	if r.outcome != "changed" {
		return
	}
	next := maps.Clone(now)
	for name := range r.edited() {
		if now[name] == r.wants[name] {
			continue
		}
		next[name] = r.wants[name]
		regular, ofSale := regularOf[name]
		overwrites := now[name] != r.saw[name]
		removed := ofSale && r.saw.inSale() && !now.inSale()
		regularMoved := ofSale && !r.undo && now[name] == "" && now[regular] != r.saw[regular]
		if overwrites || removed || regularMoved {
			r.outcome = "conflict"
		}
	}
	if maps.Equal(next, now) {
		r.outcome = "unchanged"
	}
	r.saw, r.wants = maps.Clone(now), next
}
