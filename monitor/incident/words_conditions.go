package incident

import "github.com/shelflife/shelflife/internal/i18n"

const (
	stepDoctor       i18n.Text = "Run “shelflife doctor”: Redis forgets users and settings that are not in its files."
	stepSaveSetting  i18n.Text = "Put the setting in Redis's configuration too, or a restart will undo it."
	stepCheckRedis   i18n.Text = "Check the Redis server and the network to it, and watch the database's load."
	stepLeaveRunning i18n.Text = "Leave Shelflife running: it serves from the database, and reconnects by itself."
)

func describeBlind(cause i18n.Code) description {
	d := description{
		open: wording{
			headline: "The watcher is blind", plainHeadline: "Shelflife cannot watch the cache",
			effect: "None by itself, but deletes and tampering go unnoticed while it lasts.",
			prices: "Your price changes still go out as usual, but nobody is warned if another system interferes with them.",
			steps:  []i18n.Text{"Run “shelflife doctor”, which checks the watcher's address and account, and prints the fix."},
		},
		resolved: wording{
			headline: "The watcher was blind", plainHeadline: "Shelflife could not watch the cache",
			effect: "None by itself, but deletes and tampering went unnoticed while it lasted.",
		},
	}
	switch cause {
	case "notifications_off":
		d.open.steps = []i18n.Text{"Switch keyspace notifications on with the command below, or in the provider's console.", stepSaveSetting}
		d.resolved.steps = []i18n.Text{stepSaveSetting}
	case "redis_connection_lost":
		d.open.effect = "If Redis is down, products with no local copy are read from the database, and customers may wait or be turned away. Deletes and tampering go unnoticed."
		d.open.prices, d.open.steps = pricesSlower, []i18n.Text{stepCheckRedis, stepLeaveRunning}
		d.resolved.effect = "If Redis was down, products with no local copy were read from the database. Deletes and tampering went unnoticed."
	case "redis_restarted", "redis_failed_over":
		d.open.effect = "More reads may reach the database, and recent edits may take until their latest possible time to show. Deletes in the gap went unnoticed."
		d.open.prices = "Recent price changes may reach customers later than first stated. Each batch shows its new time."
		d.open.steps = []i18n.Text{"If this was not planned, find the cause in Redis's log. Shelflife carries on by itself.", stepDoctor}
		d.resolved.effect = "More reads may have reached the database, and edits made just before may have shown later. Deletes in the gap went unnoticed."
		d.resolved.steps = d.open.steps
	}
	return d
}

// describeUnavailable takes any scope, since a later release may store new ones.
func describeUnavailable(scope string) description {
	if d, known := unavailableDescriptions[scope]; known {
		return d
	}
	return description{
		open: wording{
			headline: "A part of Shelflife does not work", effect: "Unknown to this version of Shelflife.", prices: "Unknown to this version of Shelflife.",
			steps: []i18n.Text{"Open this incident on an instance that runs the latest version."},
		},
		resolved: wording{headline: "A part of Shelflife did not work", effect: "Unknown to this version of Shelflife."},
	}
}

// describeWithStaleAnswers words an outage for a shop that has --stale-if-error on.
func describeWithStaleAnswers(scope string) description {
	d := describeUnavailable(scope)
	if scope == ScopeReadOnly {
		d.open.effect = "It may be a replica that lags, so this instance refuses checkout prices and edits. It hears of no edits, and serves its busy products stale, outside the promise. Others get 503 once they are not cached."
		d.open.prices = "Some customers may see an old price, even for a change that shows as visible. Price changes may be refused, and some product pages and checkouts fail."
		d.resolved.effect = "That instance refused checkout prices and edits, and may have served old prices for its busy products, outside the promise."
		return d
	}
	d.open.effect = "Busy products are served stale, from each instance's memory and outside the promise. Other products get 503 once they are not cached."
	d.open.prices = "Busy products still show, at their last known prices. Other product pages may fail, and so may price changes."
	d.resolved.effect = "Busy products may have been served stale, outside the promise. Other products got 503 once they were not cached."
	return d
}

var unavailableDescriptions = map[string]description{
	ScopeDatabase: {
		open: wording{
			headline: "The database does not answer",
			effect:   "Customers get cached products until those expire, then 503. Nothing can be edited.",
			prices:   "Prices cannot be changed, and more and more product pages fail.",
			steps: []i18n.Text{
				"Check the database server and the network to it.",
				"Leave Shelflife and Redis running: the cache is all that serves customers, and they reconnect by themselves.",
			},
		},
		resolved: wording{
			headline: "The database did not answer",
			effect:   "Customers got cached products until those expired, then 503. Nothing could be edited.",
		},
	},
	ScopeCustomers: {
		open: wording{
			headline: "Customers are being turned away",
			effect:   "Requests for products that are not cached get 503, because the database cannot keep up.",
			prices:   "Some product pages fail. The prices that customers do see are correct.",
			steps: []i18n.Text{
				"Look for a delete, a flush or a Redis outage that began at the same time, and stop its cause.",
				"Check the database for slow queries and locks.",
				"Do not restart or flush anything: the cache refills by itself as the database answers.",
			},
		},
		resolved: wording{
			headline: "Customers were turned away",
			effect:   "Requests for products that were not cached got 503, because the database could not keep up.",
		},
	},
	ScopeRedis: {
		open: wording{
			headline: "Redis is down", plainHeadline: "The cache (Redis) is down",
			effect: "Reads go to the database instead of the cache. Customers may wait, and get 503 when it cannot keep up.",
			prices: "You can still change prices, but their arrival cannot be confirmed. Product pages may be slow or fail.",
			steps:  []i18n.Text{stepCheckRedis, stepLeaveRunning},
		},
		resolved: wording{
			headline: "Redis was down", plainHeadline: "The cache (Redis) was down",
			effect: "Reads went to the database instead of the cache. Customers may have waited, or got 503.",
			steps:  []i18n.Text{stepDoctor},
		},
	},
	ScopeRedisReplica: {
		open: wording{
			headline: "An instance reads a Redis replica", plainHeadline: "Some customers are served from a copy of the cache",
			effect: "Its customers may get old prices until the cached copies expire. Edits are promised only their latest possible time, and “Publish now” cannot hurry them.",
			prices: "Price changes may take until their latest possible time, even with “Publish now”.",
			steps:  []i18n.Text{"Point --redis at the primary, or at the sentinels."},
		},
		resolved: wording{
			headline: "An instance was reading a Redis replica", plainHeadline: "Some customers were served from a copy of the cache",
			effect: "Its customers may have got old prices until the cached copies expired.",
		},
	},
	ScopeReadOnly: {
		open: wording{
			headline: "An instance's database is read-only",
			effect:   "It may be a replica that lags, so this instance caches nothing from it, refuses checkout prices and edits, and answers 503 for products that are not cached.",
			prices:   "Price changes may be refused, and some product pages and checkouts fail.",
			steps:    []i18n.Text{"Point --db at the primary, or switch read_only off there."},
		},
		resolved: wording{
			headline: "An instance's database was read-only",
			effect:   "That instance refused checkout prices and edits, and answered 503 for products that were not cached.",
		},
	},
	ScopeClone: {
		open: wording{
			headline: "A copy of the database shares this Redis", plainHeadline: "A copy of this shop is using the same cache",
			effect: "Its entries are not served, but the two overwrite each other's, so more reads reach the database and batches are confirmed late. An instance of the first release may serve the copy's prices.",
			prices: "Price changes may be confirmed late, and product pages may be slower.",
			steps: []i18n.Text{
				"Find the staging or restored installation that uses this Redis, and give it its own Redis or --key-prefix.",
				"If you have just restored the database to another server, point every instance at that server. The incident then ends by itself.",
			},
		},
		resolved: wording{
			headline: "A copy of the database shared this Redis", plainHeadline: "A copy of this shop was using the same cache",
			effect: "More reads reached the database, and batches may have been confirmed late.",
		},
	},
	ScopeWrites: {
		open: wording{
			headline: "The database refuses writes", plainHeadline: "Changes cannot be saved",
			effect: "Customers get the prices that are stored. Nothing can be edited, and batches are not confirmed.",
			prices: "Customers see the current prices, but you cannot change them for now.",
			steps: []i18n.Text{
				"Check the free space on the database's disk, and free or add some. Delete no files of the database by hand.",
				"If there is space, look for a lock or a backup that holds writes up.",
			},
		},
		resolved: wording{
			headline: "The database refused writes", plainHeadline: "Changes could not be saved",
			effect: "Customers got the prices that were stored. Nothing could be edited.",
			steps:  []i18n.Text{"Check under Batches whether the edits that ended in an error were saved, and repeat the others."},
		},
	},
	ScopeJobs: {
		open: wording{
			headline: "A background job makes no progress",
			effect:   "Edits still reach customers as cached copies expire, but confirmations and “Publish now” may be held up.",
			prices:   "Price changes still go out, but may take until their latest possible time, and be confirmed late.",
			steps: []i18n.Text{
				"Look in the database for a long transaction or a lock, and end it.",
				"Search the instances' logs for “background work is failing”, which gives the error.",
			},
		},
		resolved: wording{
			headline: "A background job made no progress",
			effect:   "Edits reached customers as cached copies expired, but confirmations and “Publish now” may have been held up.",
		},
	},
	ScopeSettings: {
		open: wording{
			headline: "An instance cannot read its settings",
			effect:   "Customers get correct data, but this instance caches for only a second, so many more reads reach the database.",
			prices:   pricesSlower,
			steps:    []i18n.Text{"Check the database for locks on Shelflife's tables, and read the error in the instance's log."},
		},
		resolved: wording{
			headline: "An instance could not read its settings",
			effect:   "Customers got correct data, but many more reads reached the database.",
		},
	},
	ScopeLink: {
		open: wording{
			headline: "The link cannot use the shop's database",
			effect:   "Product pages miss the table's changes, and the table misses price changes. Nothing is lost: the link catches up by itself.",
			prices:   "Your price changes reach product pages, but the shop's lists and orders keep the old prices for now.",
			steps:    []i18n.Text{"Check the shop's database and the network to it.", "Run “shelflife link check” with the link file, which names what is wrong."},
		},
		resolved: wording{
			headline: "The link could not use the shop's database",
			effect:   "Product pages missed the table's changes, and the table missed price changes, until the link caught up.",
		},
	},
	ScopeLinkBehind: {
		open: wording{
			headline: "The link is behind",
			effect:   "For over a minute, prices have waited to be written to the shop's table, or the table has not been read.",
			prices:   "The shop's lists and orders may have other prices than product pages.",
			steps:    []i18n.Text{"Open the Link page, which says whether it is paused, and which rows the table refuses.", "Check that at least one instance runs with --link."},
		},
		resolved: wording{
			headline: "The link was behind",
			effect:   "The shop's lists and orders may have had other prices than product pages.",
		},
	},
	ScopeLinkWaiting: {
		open: wording{
			headline: "The link needs a decision",
			effect:   "Product pages and the shop's table differ for some products, until a person chooses. All others are kept in step.",
			prices:   "The shop's lists and orders may have other prices than product pages.",
			steps:    []i18n.Text{"Open the Link page. Take the table's values or keep ours, and apply or discard each draft."},
		},
		resolved: wording{
			headline: "The link needed a decision",
			effect:   "Product pages and the shop's table differed for some products.",
		},
	},
}
