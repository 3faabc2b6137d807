package experiment

import "github.com/shelflife/shelflife/cmd/lab/rig"

var (
	shelflife    = rig.Contender{Title: "Shelflife"}
	released     = rig.Contender{Title: "The release", Released: true}
	publishNow   = rig.Contender{Title: "Shelflife, publish now", PublishNow: true}
	localCopyOff = shelflifeWith("local copy off", "--local-copy-mb=0")

	unlockedDelete = rig.Contender{Title: "Update then delete", Strategy: "delete"}
	lockedDelete   = rig.Contender{Title: "Update then delete, fill lock", Strategy: "delete-locked"}
	doubleDelete   = rig.Contender{Title: "Delayed double delete", Strategy: "delete-twice"}
	overwrite      = rig.Contender{Title: "Update then overwrite", Strategy: "overwrite"}
	writeBehind    = rig.Contender{Title: "Write-behind", Strategy: "write-behind"}

	strategies = []rig.Contender{
		shelflife,
		publishNow,
		{Title: "Expiry only", Strategy: "expiry"},
		{Title: "Version marks", Strategy: "version-marks"},
		unlockedDelete,
		lockedDelete,
		{Title: "Delete then update", Strategy: "delete-first"},
		doubleDelete,
		{Title: "Delete from the binlog", Strategy: "delete-binlog"},
		overwrite,
		{Title: "Read- and write-through", Strategy: "write-through"},
		writeBehind,
		{Title: "No cache", Strategy: "no-cache"},
	}

	limit        = rig.Contender{Title: "Constant bytes (the limit)", Peer: "constant"}
	goZero       = rig.Contender{Title: "go-zero", Peer: "go-zero"}
	goRedisCache = rig.Contender{Title: "go-redis/cache", Peer: "go-redis-cache"}
	smallTier    = rig.Contender{Title: "go-redis/cache, 1,000 copies", Peer: "go-redis-cache-small"}
	rueidisAside = rig.Contender{Title: "rueidisaside", Peer: "rueidisaside"}
	sturdyc      = rig.Contender{Title: "sturdyc, memory only", Peer: "sturdyc"}

	redisPeers = []rig.Contender{goRedisCache, rueidisAside, goZero}
)

func shelflifeWith(difference string, flags ...string) rig.Contender {
	return rig.Contender{Title: shelflife.Title + ", " + difference, Flags: flags}
}

func titles(contenders ...rig.Contender) []string {
	var list []string
	for _, c := range contenders {
		list = append(list, c.Title)
	}
	return list
}
