package settings

import (
	"context"
	"time"

	"github.com/shelflife/shelflife/internal/settings"
	view "github.com/shelflife/shelflife/views/settings"
)

const (
	trafficWindow = 5 * time.Minute
	// busiestKeys are modelled one by one, and all the rest as one crowd.
	busiestKeys = 2000
)

// trade weighs the typed settings against those in force.
func (p Pages) trade(ctx context.Context, form settings.Form) (view.Trade, error) {
	recent, err := p.Samples.Recent(ctx, trafficWindow)
	if err != nil {
		return view.Trade{}, err
	}
	current := p.Settings.Current().Lifetimes
	var load traffic
	if recent.Instances > 0 {
		load.requests = recent.PerSecond(recent.Hits() + recent.DatabaseAnswers - recent.FilterAnswers)
		load.reads = recent.PerSecond(recent.ProductsRead)
		for _, key := range p.HotKeys(busiestKeys) {
			load.hot = append(load.hot, key.PerSecond*float64(recent.Instances))
		}
	}
	side := func(l settings.Lifetimes) view.Side {
		largest := settings.Largest{TTL: l.LongestTTL(), LocalLag: l.LocalLag, EdgeLag: l.EdgeLag()}
		wait := p.Publisher.WaitUnder(largest)
		return view.Side{Wait: wait, Reads: load.readsUnder(l, current), Lag: min(largest.Lag(), wait), Edge: l.EdgeTTL > 0}
	}
	trade := view.Trade{Requests: load.requests, InForce: side(current)}
	if next, err := p.Settings.Parse(form); err != nil {
		trade.Unreadable = true
	} else if next.Lifetimes != current {
		trade.Typed = new(side(next.Lifetimes))
	}
	largest, err := p.Settings.Largest(ctx)
	trade.WaitNow = p.Publisher.WaitUnder(largest)
	trade.LagNow = min(largest.EdgeLag, trade.WaitNow)
	return trade, err
}

// traffic is what all instances have lately been asked, and have read, a second.
type traffic struct {
	requests, reads float64
	// hot are the request rates of the busiest products.
	hot []float64
}

// readsUnder estimates the products read from the database a second under next,
// given that the traffic was measured under current.
//
// The busiest products have known rates. The rest are taken for a crowd of
// equal ones, whose rate is that which explains the remaining reads.
func (t traffic) readsUnder(next, current settings.Lifetimes) float64 {
	if t.reads == 0 {
		return 0
	}
	var hotRequests, hotReads, estimate float64
	for _, rate := range t.hot {
		hotRequests += rate
		hotReads += fillsPerSecond(rate, current)
		estimate += fillsPerSecond(rate, next)
	}
	crowdRequests, crowdReads := t.requests-hotRequests, t.reads-hotReads
	if hotReads > 0 && (crowdReads <= 0 || crowdRequests <= 0) {
		return estimate * t.reads / hotReads
	}
	requestsPerFill := max(crowdRequests/crowdReads, 1)
	rate := (requestsPerFill - 1) / servedFor(current)
	return estimate + crowdReads*requestsPerFill/(1+rate*servedFor(next))
}

// fillsPerSecond is for one product: its entry is served for a while, and the
// first request after that fills it again.
func fillsPerSecond(rate float64, l settings.Lifetimes) float64 {
	return rate / (1 + rate*servedFor(l))
}

func servedFor(l settings.Lifetimes) float64 {
	return l.TTL.Seconds() * float64(100-l.RefreshAhead) / 100
}
