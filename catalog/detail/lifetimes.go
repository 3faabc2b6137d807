package detail

import (
	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/settings"
)

// Lifetimes returns the shop's settings as the cache takes them.
func Lifetimes(l settings.Lifetimes) cachesvc.Lifetimes {
	return cachesvc.Lifetimes{
		TTL:          l.TTL,
		Jitter:       l.Jitter,
		MissingTTL:   l.MissingTTL,
		LocalLag:     l.LocalLag,
		RefreshAhead: float64(l.RefreshAhead) / 100,
	}
}
