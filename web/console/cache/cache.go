// Package cache has the pages that show what is in Redis. They look and never
// fill, and list keys with SCAN.
package cache

import (
	"context"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/monitor/drift"
	"github.com/shelflife/shelflife/monitor/watch"
	"github.com/shelflife/shelflife/web/console"
)

// Cache is what the pages need of the cache.
type Cache interface {
	Key(id int64) string
	Scan(ctx context.Context, cursor string, n int) (ids []int64, next string, err error)
	Look(ctx context.Context, ids []int64) ([]cachesvc.Sighting, error)
	Lifetimes() cachesvc.Lifetimes
	HotKeys(n int) []cachesvc.HotKey[int64]
}

// Pages are the cache's pages and what they need.
type Pages struct {
	Cache    Cache
	Products *catalog.Store
	// Keys, if set, lets the search take a whole key.
	Keys interface {
		ID(key string) (id int64, ok bool)
	}
	// Auditor, if set, compares entries by their values, and not only by version.
	Auditor *drift.Auditor
	// Watcher, if set, lists the keys of the other teams that it watches.
	Watcher *watch.Watcher
}

// Mount adds the pages to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/cache", p.showKeys)
	router.Get(access.Viewer, "/cache/hot", p.showHotKeys)
	if p.hasOtherTeams() {
		router.Get(access.Viewer, "/cache/watched", p.showWatched)
	}
}
