package publish

import "slices"

// smallBatch is the most products that a batch may have and share a group.
const smallBatch = 100

// A group is the promises that share one step: its queries, its calls to Redis
// and its transaction. It is one large batch, or small ones that together have
// no more rows than a look takes.
type group []*promise

// groupsOf gathers the small batches, and keeps the order of each group's first.
func groupsOf(due []promise) []group {
	// The members of a group are all urgent or not, and need the same kind of look.
	type kind struct {
		urgent, unlooked bool
		lookedThrough    int
	}
	type filling struct{ index, rows int }
	var groups []group
	open := map[kind]*filling{}
	for i := range due {
		pr := &due[i]
		if pr.Total > smallBatch {
			groups = append(groups, group{pr})
			continue
		}
		k := kind{urgent: pr.Urgent}
		if pr.unlooked() > 0 {
			k.unlooked, k.lookedThrough = true, pr.LookedThrough
		}
		if f := open[k]; f == nil || f.rows+pr.Total > rowsPerLook || len(groups[f.index]) == idsPerQuery {
			open[k], groups = &filling{index: len(groups)}, append(groups, nil)
		}
		f := open[k]
		groups[f.index], f.rows = append(groups[f.index], pr), f.rows+pr.Total
	}
	return groups
}

func (g group) ids() []int64 {
	ids := make([]int64, len(g))
	for i, pr := range g {
		ids[i] = pr.BatchID
	}
	return ids
}

func (g group) byID() map[int64]*promise {
	byID := make(map[int64]*promise, len(g))
	for _, pr := range g {
		byID[pr.BatchID] = pr
	}
	return byID
}

func (g group) where(holds func(*promise) bool) group {
	return slices.DeleteFunc(slices.Clone(g), func(pr *promise) bool { return !holds(pr) })
}

// owners returns the members that have any of rows.
func (g group) owners(rows []promiseRow) group {
	owns := map[int64]bool{}
	for _, r := range rows {
		owns[r.BatchID] = true
	}
	return g.where(func(pr *promise) bool { return owns[pr.BatchID] })
}
