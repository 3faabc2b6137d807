package sheet

import (
	"regexp"
	"slices"
)

// sellingWord marks a price that a supplier suggests for customers.
var sellingWord = regexp.MustCompile(`retail|selling|list|rrp|msrp|suggested|recommended|售|建议|指导|市场|吊牌`)

// proposeCost comes before the price, so that "Cost price" is not a candidate for that.
func (p proposer) proposeCost() error {
	if p.choices.Columns[RoleCost] != "" || !p.wantsCost() {
		return nil
	}
	if err := p.proposeRole(RoleCost); err != nil {
		return err
	}
	if !p.has(RoleCost) && p.choices.Purpose == Costs {
		p.proposeSuppliersPrice()
	}
	if index, ok := p.Columns[RoleCost]; ok {
		p.free[index] = header{}
	}
	return nil
}

// wantsCost is false for a list of prices that only happens to show costs too,
// unless their column has exactly our name.
func (p proposer) wantsCost() bool {
	switch {
	case p.choices.Purpose == Sale:
		return false
	case p.choices.Purpose == Costs, p.ours, slices.Contains(p.Names, string(RoleCost)):
		return true
	}
	return !p.has(RolePrice) && !slices.ContainsFunc(p.free, func(h header) bool { return h.priceLike && h.role != RoleCost })
}

// proposeSuppliersPrice takes a supplier's only price for what the shop pays. In
// an export of ours it is what customers pay.
func (p proposer) proposeSuppliersPrice() {
	prices := p.where(func(index int) bool { return p.free[index].priceLike && !sellingWord.MatchString(fold(p.Names[index])) })
	if len(prices) == 1 && !p.ours {
		p.Columns[RoleCost] = prices[0]
	}
}
