package watch

// pairs matches each "set" with the "expire" that SETEX sends after it. A "set"
// alone is a write that dropped or kept the TTL; an "expire" alone, a TTL that
// somebody changed.
type pairs struct {
	// A "set" waits in fresh, then for one more probe in stale.
	fresh, stale map[string]candidate
	// An event that has no partner waits for one more probe as well. Only that
	// probe's canary shows whether the partner's class was just switched off.
	single, staleSingle []candidate
}

func newPairs() pairs { return pairs{fresh: map[string]candidate{}} }

func (p *pairs) set(c candidate) {
	if earlier, ok := p.take(c.key); ok {
		p.single = append(p.single, earlier)
	}
	p.fresh[c.key] = c
}

func (p *pairs) expire(c candidate) {
	if _, ok := p.take(c.key); !ok {
		p.single = append(p.single, c)
	}
}

func (p *pairs) take(key string) (candidate, bool) {
	c, ok := p.fresh[key]
	if !ok {
		c, ok = p.stale[key]
	}
	delete(p.fresh, key)
	delete(p.stale, key)
	return c, ok
}

// unmatched returns the events that have no partner, and will get none.
func (p *pairs) unmatched() []candidate {
	candidates := p.staleSingle
	for _, c := range p.stale {
		candidates = append(candidates, c)
	}
	*p = pairs{fresh: map[string]candidate{}, stale: p.fresh, staleSingle: p.single}
	return candidates
}
