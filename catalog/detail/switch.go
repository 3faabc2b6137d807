package detail

import "time"

// NextSwitch returns the first time after t at which At may pick another page,
// or zero if there is none.
func (p *Product) NextSwitch(t time.Time) (next time.Time) {
	consider := func(at time.Time) {
		if at.After(t) && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	for i := range p.sales {
		consider(p.sales[i].StartsAt)
		if end := p.sales[i].EndsAt; end != nil {
			consider(*end)
		}
	}
	return next
}
