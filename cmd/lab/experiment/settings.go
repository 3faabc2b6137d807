package experiment

import (
	"fmt"
	"time"
)

// Settings describe the shop to model, and how long to measure it.
type Settings struct {
	Products      int           `group:"The shop" default:"100000" help:"How many products the catalogue has."`
	Rate          int           `group:"The shop" default:"20000" help:"Requests a second. A tenth of them are for one product."`
	TTL           time.Duration `group:"The shop" name:"ttl" default:"180s" help:"How long an entry lives, give or take a sixth."`
	DBLatency     time.Duration `group:"The shop" name:"db-latency" default:"5ms" help:"The mean time added to each database statement, where strategies are compared."`
	Edited        int           `group:"The shop" default:"100" help:"How many of the busiest products a batch reprices."`
	Connections   int           `group:"The shop" default:"64" help:"How many clients ask at once, where peers are compared."`
	Crowd         int           `group:"The shop" default:"2000" help:"How many clients ask at once, where Redis is slow."`
	EdgeTTL       time.Duration `group:"The shop" name:"edge-ttl" default:"30s" help:"How long nginx may keep an answer."`
	LargeProducts int           `group:"The shop" default:"1000000" help:"The size of the larger catalogue."`

	Rounds   int           `group:"The runs" default:"3" help:"How often each contender takes its turn."`
	Window   time.Duration `group:"The runs" default:"2s" help:"How long one turn is measured."`
	ShortTTL time.Duration `group:"The runs" name:"short-ttl" default:"12s" help:"The TTL where an experiment has to wait for entries to expire."`
	Trials   int           `group:"The runs" default:"100" help:"How often each race is staged."`
	Without  []string      `group:"The runs" placeholder:"TEXT" help:"Where contenders take turns, leave out those with this in their title."`
}

// Validate names the first flag that cannot be used.
func (s Settings) Validate() error {
	const maxProducts = 10_000_000
	for _, flag := range []struct {
		name               string
		value, least, most int
	}{
		{"products", s.Products, 2, maxProducts},
		{"large-products", s.LargeProducts, 2, maxProducts},
		{"rate", s.Rate, 100, 1_000_000},
		{"edited", s.Edited, 1, min(s.Products, 1000)},
		{"connections", s.Connections, 1, 1000},
		{"crowd", s.Crowd, 1, 5000},
		{"rounds", s.Rounds, 1, 100},
		{"trials", s.Trials, 1, 10_000},
	} {
		if flag.value < flag.least || flag.value > flag.most {
			return fmt.Errorf("--%s must be from %d to %d, not %d", flag.name, flag.least, flag.most, flag.value)
		}
	}
	for _, flag := range []struct {
		name                     string
		value, least, most, step time.Duration
	}{
		{"ttl", s.TTL, time.Second, 12 * time.Hour, time.Second},
		{"short-ttl", s.ShortTTL, time.Second, 10 * time.Minute, time.Second},
		{"edge-ttl", s.EdgeTTL, time.Second, 5 * time.Minute, time.Second},
		{"db-latency", s.DBLatency, 0, 200 * time.Millisecond, time.Microsecond},
		{"window", s.Window, slice, time.Minute, slice},
	} {
		if flag.value < flag.least || flag.value > flag.most || flag.value%flag.step != 0 {
			return fmt.Errorf("--%s must be from %v to %v, in steps of %v, not %v", flag.name, flag.least, flag.most, flag.step, flag.value)
		}
	}
	return nil
}
