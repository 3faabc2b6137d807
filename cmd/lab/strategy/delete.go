package strategy

import (
	"context"
	"time"
)

// secondDeleteAfter must outlast a fill. Half a second is the usual advice.
const secondDeleteAfter = 500 * time.Millisecond

func (c *cache) deletion(ids []int64) func(context.Context) error {
	return func(ctx context.Context) error {
		return c.send(ctx, c.redis.B().Arbitrary("DEL").Args(keys("", ids)...).Build())
	}
}

// updateThenDelete is the usual cache-aside.
type updateThenDelete struct{ *cache }

func (s updateThenDelete) Edit(ctx context.Context, prices Prices) error {
	if err := s.shop.Update(ctx, prices); err != nil {
		return err
	}
	s.insist(s.deletion(prices.IDs()))
	return nil
}

// unlockedDelete is the same with no fill lock: every miss asks the database.
type unlockedDelete struct{ updateThenDelete }

func (s unlockedDelete) Get(ctx context.Context, id int64) ([]byte, bool, error) {
	entry, err := s.read(ctx, id)
	if err != nil || entry.Version > 0 {
		return entry.Body, false, err
	}
	entry, err = s.fill(ctx, id, s.set)
	return entry.Body, true, err
}

// deleteThenUpdate refuses an edit whose delete fails, so it needs no retry.
type deleteThenUpdate struct{ *cache }

func (s deleteThenUpdate) Edit(ctx context.Context, prices Prices) error {
	if err := s.deletion(prices.IDs())(ctx); err != nil {
		return err
	}
	return s.shop.Update(ctx, prices)
}

// doubleDelete deletes before the update, and again once any fill that read the
// old row should be over.
type doubleDelete struct{ *cache }

func (s doubleDelete) Edit(ctx context.Context, prices Prices) error {
	remove := s.deletion(prices.IDs())
	_ = remove(ctx) // the second delete makes up for it
	if err := s.shop.Update(ctx, prices); err != nil {
		return err
	}
	time.AfterFunc(secondDeleteAfter, func() { s.insist(remove) })
	return nil
}
