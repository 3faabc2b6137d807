package strategy

import (
	"context"

	"github.com/redis/rueidis"
)

// overwrite stores the new rows after the commit.
type overwrite struct{ *cache }

func (s overwrite) Edit(ctx context.Context, prices Prices) error {
	if err := s.shop.Update(ctx, prices); err != nil {
		return err
	}
	s.insist(func(ctx context.Context) error {
		entries, err := s.shop.LoadAll(ctx, prices.IDs())
		if err != nil {
			return err
		}
		var writes []rueidis.Completed
		for id, entry := range entries {
			writes = append(writes, s.set(id, entry))
		}
		return s.send(ctx, writes...)
	})
	return nil
}

// writeThrough makes the cache the only way to the database: a product's fills
// and edits all take its lock, and so cannot cross. An edit needs Redis.
type writeThrough struct{ *cache }

func (s writeThrough) Edit(ctx context.Context, prices Prices) error {
	unlock, err := s.lock(ctx, prices.IDs())
	if err != nil {
		return err
	}
	defer unlock()
	return overwrite(s).Edit(ctx, prices)
}
