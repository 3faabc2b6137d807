package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
)

// SettingsFlags are the settings until the console saves others.
type SettingsFlags struct {
	TTL           *time.Duration `name:"ttl" placeholder:"180s" help:"How long an entry lives, in whole seconds. With --demo, 30s."`
	TTLJitter     *time.Duration `name:"ttl-jitter" placeholder:"30s" help:"How much longer or shorter an entry may live, so that entries expire apart. With --demo, 10s."`
	MissingTTL    time.Duration  `name:"missing-ttl" default:"0s" help:"The longest life of a cached \"no such product\". 0 means half the TTL."`
	LocalLag      time.Duration  `default:"1s" help:"How long an instance may reuse a value that it has read."`
	RefreshAhead  int            `default:"10" help:"The last part of an entry's life, in percent, in which a read refreshes it. 0 switches that off."`
	EdgeTTL       time.Duration  `name:"edge-ttl" default:"0s" help:"How long a CDN or caching proxy may keep an answer, in whole seconds. Edits take that much longer to show. 0 forbids it."`
	StaleIfError  time.Duration  `default:"0s" help:"How long past its expiry a busy product is still served while the database cannot answer, in whole seconds. Such answers are outside the promise. 0 forbids them."`
	PublishPace   int            `default:"500" help:"How many entries a second publish now may refresh."`
	PublishPolicy string         `default:"on-request" help:"When edits are published at once: on-request, default or never."`
	GuardPercent  int            `default:"50" help:"The largest price change that needs no confirmation."`
	StrictGuards  bool           `help:"Make the API and the import command ask for confirmation of a sale above the regular price, in the past or of a withdrawn product, instead of only warning."`
	Approval      string         `default:"off" help:"Which batches wait until a second person approves them: off, guarded (those that trip a guard) or all."`
	TimeZone      string         `default:"UTC" help:"The shop's time zone, such as Asia/Shanghai."`

	PriorPriceDays int `placeholder:"N" help:"During a sale, also state the lowest price of so many days before it began. 0 switches that off."`

	DriftSample int `default:"50" group:"Watcher" help:"How many entries a second are checked against the database, in one query. 0 switches the drift audit off."`
}

// The demo's entries expire while a newcomer is still watching.
const (
	demoTTL    = 30 * time.Second
	demoJitter = 10 * time.Second
)

func (f SettingsFlags) defaults(demo bool) (settings.Settings, error) {
	s := settings.Defaults()
	if demo {
		s.TTL, s.Jitter = demoTTL, demoJitter
	}
	if f.TTL != nil {
		s.TTL = *f.TTL
	}
	if f.TTLJitter != nil {
		s.Jitter = *f.TTLJitter
	}
	s.MissingTTL, s.LocalLag, s.RefreshAhead = f.MissingTTL, f.LocalLag, f.RefreshAhead
	s.EdgeTTL, s.StaleIfError = f.EdgeTTL, f.StaleIfError
	s.PublishPace, s.PublishPolicy = f.PublishPace, settings.PublishPolicy(f.PublishPolicy)
	s.GuardPercent, s.StrictGuards, s.TimeZone = f.GuardPercent, f.StrictGuards, f.TimeZone
	s.Approval = settings.Approval(f.Approval)
	s.PriorPriceDays = f.PriorPriceDays

	var refusals []error
	for _, refusal := range problem.All(s.Validate(detail.Settings())) {
		refusals = append(refusals, fmt.Errorf("--%w", refusal)) // a setting's name is its flag's
	}
	return s, errors.Join(refusals...)
}

func openSettings(ctx context.Context, life *lifecycle, config Config, db *database.DB) (*settings.Store, error) {
	defaults, err := config.defaults(config.Demo)
	if err != nil {
		return nil, err
	}
	store, err := settings.Open(ctx, db, defaults, detail.Settings(), life.log)
	if err != nil {
		return nil, err
	}
	if saved, revision := store.Revision(); revision > 0 {
		life.log.Info("settings saved in the console override the flags", "ttl", saved.TTL, "ttl_jitter", saved.Jitter, "local_lag", saved.LocalLag)
	}
	life.background(store.Run)
	return store, nil
}

func priorPriceWindow(store *settings.Store) func() time.Duration {
	return func() time.Duration { return store.Current().PriorPriceWindow() }
}
