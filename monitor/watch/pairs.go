package watch

// pairs matches each "set" with the "expire" that SETEX sends after it. A "set"
// alone is a write that dropped or kept the TTL; an "expire" alone, a TTL that
// somebody changed.
type pairs struct {
	// A "set" waits in fresh, then for one more probe in stale.
	fresh, stale map[string]hit
	single       []hit
}

func newPairs() pairs { return pairs{fresh: map[string]hit{}} }

func (p *pairs) set(h hit) {
	if earlier, ok := p.take(h.key); ok {
		p.single = append(p.single, earlier)
	}
	p.fresh[h.key] = h
}

func (p *pairs) expire(h hit) {
	if _, ok := p.take(h.key); !ok {
		p.single = append(p.single, h)
	}
}

func (p *pairs) take(key string) (hit, bool) {
	h, ok := p.fresh[key]
	if !ok {
		h, ok = p.stale[key]
	}
	delete(p.fresh, key)
	delete(p.stale, key)
	return h, ok
}

// unmatched returns the events that have no partner, and will get none.
func (p *pairs) unmatched() []hit {
	hits := p.single
	for _, h := range p.stale {
		hits = append(hits, h)
	}
	*p = pairs{fresh: map[string]hit{}, stale: p.fresh}
	return hits
}
