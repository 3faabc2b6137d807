package incident

import "github.com/shelflife/shelflife/internal/i18n"

const (
	stepForbid    i18n.Text = "Give other teams the Redis user that “shelflife acl” prints, so that Redis refuses this in future."
	stepUseEdits  i18n.Text = "If they wanted a change to show sooner, point them to “Publish now”."
	stepDropCall  i18n.Text = "Ask the caller's owner to remove the call, which is failing on their side."
	stepAddMemory i18n.Text = "Raise maxmemory in Redis, or find what else is filling it."
	stepUseAPI    i18n.Text = "Move that job to the admin API, so that its changes get a history and a promise."
	stepFindCause i18n.Text = "Look for tampering, a Redis failover or a restart at about the same time."
	stepFindDrift i18n.Text = "Find what changed these products outside Shelflife: a SQL script, or another writer to Redis."

	pricesSlower     i18n.Text = "Prices stay correct, but product pages may be slower for a while."
	pricesUnaffected i18n.Text = "Prices are not affected."
)

func describeEvents(kind Kind) description { return eventDescriptions[kind] }

var eventDescriptions = map[Kind]description{
	Delete: {
		open: wording{
			headline: "%d cache entries were deleted early", plainHeadline: "%d cached copies of products were deleted early",
			effect: "Customers get correct data, but readers of these entries fall through to the database at once, and may wait or be turned away.",
			prices: pricesSlower,
			steps:  []i18n.Text{"Find the caller and stop it. The entries refill by themselves.", stepUseEdits, stepForbid},
		},
		resolved: wording{
			effect: "Customers got correct data, but readers of these entries fell through to the database, and may have waited or been turned away.",
			steps:  []i18n.Text{stepForbid},
		},
	},
	Flush: {
		open: wording{
			headline: "The cache was emptied %d times",
			effect:   "Products with no local copy are read from the database until the cache refills. Customers may wait or be turned away.",
			prices:   pricesSlower,
			steps: []i18n.Text{
				"Watch the database's load, and restart nothing: the cache refills by itself.",
				"Find who ran FLUSHDB, FLUSHALL or SWAPDB, and stop them from running it again.", stepForbid,
			},
		},
		resolved: wording{
			effect: "Products with no local copy were read from the database until the cache refilled. Customers may have waited or been turned away.",
			steps:  []i18n.Text{stepForbid},
		},
	},
	Tamper: {
		open: wording{
			headline: "%d cache entries were tampered with", plainHeadline: "%d cached copies of products were tampered with",
			effect: "Customers may get wrong data, or old data for longer than was promised.",
			prices: "Customers may see an old price for these products, even after the time that you were given.",
			steps: []i18n.Text{
				"Find the caller and stop it from writing these keys or changing their TTLs.",
				"Do not delete the keys. An entry that is damaged, or has an impossible TTL, is overwritten at its next read.", stepForbid,
			},
		},
		resolved: wording{
			effect: "Customers may have got wrong data, or old data for longer than was promised.",
			steps:  []i18n.Text{stepForbid},
		},
	},
	Blocked: {
		open: wording{
			headline: "Redis refused %d attempts to change the cache",
			effect:   "None: Redis refused, and the cache is intact.",
			prices:   pricesUnaffected,
			steps:    []i18n.Text{stepDropCall, stepUseEdits},
		},
		resolved: wording{effect: "None: Redis refused, and nothing was changed."},
	},
	Eviction: {
		open: wording{
			headline: "Redis evicted %d cache entries to free memory", plainHeadline: "%d cached copies of products were dropped to free memory",
			effect: "Customers get correct data, but more reads reach the database.",
			prices: pricesSlower,
			steps:  []i18n.Text{stepAddMemory, "If memory must stay as it is, shorten the TTL."},
		},
		resolved: wording{effect: "Customers got correct data, but more reads reached the database.", steps: []i18n.Text{stepAddMemory}},
	},
	Late: {
		open: wording{
			headline: "%d products showed an old version after the promised time",
			effect:   "Customers may still see an old price, although staff were told that the new one is live.",
			prices:   "Customers may still see the old price. Open the batch and choose “Publish now”.",
			steps:    []i18n.Text{"Open the batch and choose “Publish now”.", stepFindCause},
		},
		resolved: wording{
			effect: "Customers may have seen an old price after staff were told that the new one was live.",
			steps:  []i18n.Text{stepFindCause},
		},
	},
	Drift: {
		open: wording{
			headline: "%d cache entries differ from the database", plainHeadline: "%d products were changed outside this console",
			effect: "Customers may see data that is not in the database, until these entries expire. A value that Shelflife did not write is never served.",
			prices: "For a while, customers may see other prices for these products than the ones shown here.",
			steps:  []i18n.Text{stepFindDrift, "Do not delete the keys. They heal by themselves when they expire.", stepUseAPI},
		},
		resolved: wording{
			headline: "%d cache entries differed from the database", plainHeadline: "%d products were changed outside this console",
			effect: "Customers may have seen data that was not in the database, until these entries expired.",
			steps:  []i18n.Text{stepFindDrift, stepUseAPI},
		},
	},
}

// describeOtherTeams is for keys of which Shelflife knows only the prefix.
func describeOtherTeams(kind Kind) description {
	d := description{
		open: wording{
			effect: "It depends on what these keys hold. The service that owns them may be slower, or give wrong answers.",
			prices: pricesUnaffected,
			steps:  []i18n.Text{"Tell the team that owns these keys, then find the caller and stop it.", stepForbid},
		},
		resolved: wording{
			effect: "It depended on what these keys held. The service that owns them may have been slower, or given wrong answers.",
			steps:  []i18n.Text{stepForbid},
		},
	}
	switch kind {
	case Delete:
		d.open.headline = "%d keys under “%s” were deleted early"
	case Eviction:
		d.open.headline = "Redis evicted %d keys under “%s” to free memory"
		d.open.steps, d.resolved.steps = []i18n.Text{stepAddMemory}, []i18n.Text{stepAddMemory}
	case Blocked:
		d = describeEvents(Blocked)
		d.open.headline, d.open.steps = "Redis refused %d attempts to change keys under “%s”", []i18n.Text{stepDropCall}
	default:
		d.open.headline = "%d keys under “%s” were tampered with"
	}
	return d
}
