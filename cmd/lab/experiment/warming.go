package experiment

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/shelflife/shelflife/cmd/lab/load"
	"github.com/shelflife/shelflife/cmd/lab/rig"
	"github.com/shelflife/shelflife/cmd/lab/strategy"
)

const (
	// perList is the most ids that Shelflife takes in one request.
	perList = 100
	// settleReads is how many reads for each product show which are busy, up to maxSettleReads in all.
	settleReads, maxSettleReads = 10, 1_000_000

	settleMethod = "Shelflife has first served ten times as many reads as there are products, up to a million, so that its local copies are of the busy ones."
)

// settle gives Shelflife the local copies that this traffic would have left it with.
func settle(ctx context.Context, in *rig.Instance, products int, popularity load.Popularity) error {
	ids := make([]int64, min(settleReads*products, maxSettleReads))
	for i := range ids {
		ids[i] = popularity.Draw()
	}
	return readInLists(ctx, in, ids)
}

// readInLists is ten times as quick as a request for each.
func readInLists(ctx context.Context, in *rig.Instance, ids []int64) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for list := range slices.Chunk(ids, perList) {
		group.Go(func() error { return in.List(ctx, list) })
	}
	return group.Wait()
}

// warmUp has an instance serve every product once.
func (f *field) warmUp(ctx context.Context, r runner) error {
	d, products := r.deployment, r.deployment.Catalogue.Products
	if d.IsShelflife() {
		if err := readInLists(ctx, r.Instance, firstIDs(products)); err != nil || d.Released || slices.Equal(d.Flags, localCopyOff.Flags) {
			return err
		}
		return settle(ctx, r.Instance, products, r.popularity)
	}
	if d.Peer == limit.Peer {
		return nil
	}
	if d.Peer != sturdyc.Peer {
		if err := f.preloadPeer(ctx, d); err != nil {
			return err
		}
	}
	_, err := load.Closed{Connections: f.Connections, For: longTTL, Next: load.EachOnce(products)}.Run(ctx, r.Addr)
	return err
}

// preloadPeer spares a peer a query for each product. They all store the answer as it is.
func (f *field) preloadPeer(ctx context.Context, d *rig.Deployment) error {
	if f.answers == nil {
		shop, err := strategy.OpenShop(ctx, d.Catalogue.URL())
		if err != nil {
			return err
		}
		defer shop.Close()
		for group := range slices.Chunk(firstIDs(d.Catalogue.Products), perQuery) {
			entries, err := shop.LoadAll(ctx, group)
			if err != nil {
				return fmt.Errorf("read the products: %w", err)
			}
			for id, entry := range entries {
				f.answers = append(f.answers, aged{stocked{id, strategy.Key(id), string(entry.Body)}, longTTL})
			}
		}
	}
	return preload(ctx, d, f.answers)
}
