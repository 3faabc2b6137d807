// Package cache has the pages that show what is in Redis. They look and never
// fill, and list keys with SCAN.
package cache

import (
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/web/console"
)

// Pages are the cache's pages and what they need.
type Pages struct {
	Cache    *detail.Cache
	Products *catalog.Store
}

// Mount adds the pages to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/cache", p.showKeys)
	router.Get(access.Viewer, "/cache/hot", p.showHotKeys)
}
