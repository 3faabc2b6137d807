// Package publish makes and keeps the promise: for each product that a batch
// changed, a time after which no request, on any instance, gets an older
// version.
//
// The first answer is the ceiling, which needs nothing of Redis. A look at a
// product's entry may then bring its time forward, and a last look, when the
// time has come, confirms it. Publish now only fills entries: it is always a
// look that moves a time.
//
// All the work is rows in the database, so any instance can take it over.
package publish

import (
	"context"
	"log/slog"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/settings"
)

// Cache is what the promise needs of a [cachesvc.Cache].
type Cache interface {
	Look(ctx context.Context, ids []int64) ([]cachesvc.Sighting, error)
	Refresh(ctx context.Context, ids []int64) error
	Limits() cachesvc.Limits
}

// Config is what a Publisher works with.
type Config struct {
	DB      *database.DB
	Batches *batch.Store
	Cache   Cache
	// Inspect is the Inspect of the same cache.
	Inspect  func(ctx context.Context, ids []int64) ([]cachesvc.Entry[*detail.Product], error)
	Settings *settings.Store
	Log      *slog.Logger
	// ExpirySlack is how long a key may outlive its PTTL: zero for real Redis.
	ExpirySlack time.Duration
	// OnLate hears of broken promises, at least once each.
	OnLate func(Lateness)
}

// Lateness is products whose older entries outlived the promised time.
type Lateness struct {
	BatchID    int64
	ProductIDs []int64
	// HealsBy is when the last of those entries expires.
	HealsBy time.Time
}

// Publisher keeps the promises of all batches. It is safe for concurrent use.
type Publisher struct {
	db       *database.DB
	batches  *batch.Store
	products *catalog.Store
	changes  *changelog.Log
	cache    Cache
	inspect  func(ctx context.Context, ids []int64) ([]cachesvc.Entry[*detail.Product], error)
	settings *settings.Store
	log      *slog.Logger
	slack    time.Duration
	onLate   func(Lateness)
	doubts   chan Doubt
	doubted  loop.Signal

	roundEvery, stepTimeout time.Duration // which tests change
}

// New returns a Publisher. Every instance calls its RunDoubts, and one at a time
// its Run.
func New(config Config) *Publisher {
	return &Publisher{
		db:       config.DB,
		batches:  config.Batches,
		products: catalog.NewStore(config.DB),
		changes:  changelog.New(config.DB, config.Log),
		cache:    config.Cache,
		inspect:  config.Inspect,
		settings: config.Settings,
		log:      config.Log,
		slack:    config.ExpirySlack + time.Millisecond, // PTTL rounds down
		onLate:   config.OnLate,
		doubts:   make(chan Doubt, 16),
		doubted:  loop.NewSignal(),

		roundEvery:  roundEvery,
		stepTimeout: stepTimeout,
	}
}

// LongestWait is how long after its commit an edit made now could stay unseen.
func (p *Publisher) LongestWait(ctx context.Context) (time.Duration, error) {
	largest, err := p.settings.Largest(ctx)
	return p.WaitUnder(largest), err
}

// WaitUnder is LongestWait for the given lifetimes. A fill that read the old
// row just before the commit has a lease in which to store it; the entry then
// lives a TTL; and a copy of it may be served for a local lag.
func (p *Publisher) WaitUnder(largest settings.Largest) time.Duration {
	return p.cache.Limits().Lease + p.slack + largest.TTL + p.slack + largest.LocalLag
}
