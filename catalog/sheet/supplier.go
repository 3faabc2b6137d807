package sheet

import (
	"slices"
	"strings"
	"unicode"

	"github.com/shelflife/shelflife/internal/problem"
)

// ownNames are headers that only a file made for Shelflife has.
var ownNames = []string{"campaigntag", "flashsale"}

// hasOwnName takes a floor price only as an export spells it. Suppliers have one too.
func (l Layout) hasOwnName() bool {
	return l.where(func(index int) bool {
		return slices.Contains(ownNames, l.headers[index].folded) || strings.EqualFold(l.Names[index], string(RoleFloorPrice))
	}) != nil
}

// hasSuppliersColumns reports whether the file says more of its products than a
// shop's list of its own prices would.
func (l Layout) hasSuppliersColumns() bool {
	return l.where(func(index int) bool {
		_, isKey := keyOf(l.Names[index])
		h := l.headers[index]
		unknown := h.role == "" && l.Names[index] != "" && !isKey
		return unknown || h.role == RoleCost || slices.Contains(suppliersOwn, h.role) || slices.Contains(commonNames, h.folded)
	}) != nil
}

// commonNames are headers for our fields that a supplier also uses for its own.
var commonNames = strings.Fields("tag campaign minimumprice minprice 最低价 最低售价")

// proposeVersion tells an export's version column from a supplier's, which
// might hold the edition of a book.
func (p proposer) proposeVersion() {
	index := slices.IndexFunc(p.free, func(h header) bool { return h.role == RoleVersion })
	if index < 0 || !p.anyCell(index, func(cell string) bool { return positiveNumber(cell) > 0 }) {
		return
	}
	asExported := p.Names[index] == string(RoleVersion) && (slices.Contains(p.Names, string(RoleID)) || slices.Contains(p.Names, string(RoleSKU)))
	if asExported || p.ours {
		p.Columns[RoleVersion] = index
	}
}

// suppliersOwn are the roles not proposed in a price list, where they hold the
// supplier's wording, or the state of the supplier's stock.
var suppliersOwn = []Role{RoleName, RoleDescription, RoleStatus, RoleAttributes}

// leaveOutSuppliersOwn keeps columns that only look like our fields from being
// proposed. If it cannot tell whether the file is a price list, it asks.
func (p proposer) leaveOutSuppliersOwn() error {
	if p.ours || p.choices.Purpose == Costs {
		return nil
	}
	hasPrice := p.has(RolePrice) || p.has(RoleCost) || slices.ContainsFunc(p.free, func(h header) bool { return h.priceLike })
	for index, h := range p.free {
		// Beside prices or under another spelling, a weight is in grams or pounds.
		shippingWeight := h.folded == string(RoleWeight) && (hasPrice || slices.ContainsFunc(p.Names, isNotARole))
		if shippingWeight || (p.choices.Purpose != Upsert && slices.Contains(commonNames, h.folded)) {
			p.free[index] = header{}
		}
	}
	unknownNumbers := p.where(func(index int) bool {
		return !p.isRead(index) && p.free[index].role == "" && p.anyCell(index, func(cell string) bool { return strings.ContainsFunc(cell, unicode.IsDigit) })
	})
	mayHavePrice := unknownNumbers != nil && p.choices.Columns[RolePrice] != None
	if (hasPrice && p.choices.Purpose == Upsert) || (!hasPrice && !mayHavePrice) {
		return nil
	}
	var err error
	theirs := suppliersOwn
	if p.choices.Purpose != Upsert && p.hasSuppliersColumns() {
		theirs = append(slices.Clone(theirs), RoleFloorPrice)
	}
	for index, h := range p.free {
		if !slices.Contains(theirs, h.role) || p.choices.Columns[h.role] != "" {
			continue
		}
		p.free[index] = header{}
		if !hasPrice {
			err = problem.Invalid("choose_column", "Choose the column that holds the price, or none if the file has no prices. These have numbers: %s.", p.labels(unknownNumbers)).On(RolePrice.Option())
		}
	}
	return err
}

func isNotARole(name string) bool {
	_, isKey := keyOf(name)
	return name != "" && !isKey && !slices.Contains(everyRole, Role(name))
}
