package strategy

import (
	"context"
	"encoding/json"
	"log/slog"
	"strconv"
	"time"

	"github.com/redis/rueidis"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/detail"
)

// FlushEvery is how often write-behind brings the database up to date.
const FlushEvery = time.Second

// unsavedKey is a hash of the prices that the database has yet to get.
const unsavedKey = "unsaved"

// A price that has changed again since it was read stays for the next flush.
const savedScript = `
if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HDEL', KEYS[1], ARGV[1]) end
return 1`

// writeBehind answers an edit once Redis has it. The queue is in Redis too, so
// it outlives the instance, though not Redis.
type writeBehind struct{ *cache }

func newWriteBehind(ctx context.Context, c *cache, leader bool) Strategy {
	s := writeBehind{c}
	if leader {
		go s.keepFlushing(ctx)
	}
	return s
}

func (s writeBehind) Edit(ctx context.Context, prices Prices) error {
	writes := []rueidis.Completed{s.redis.B().Multi().Build()}
	for id, price := range prices {
		entry, err := s.repriced(ctx, id, price)
		if err != nil {
			return err
		}
		queue := s.redis.B().Hset().Key(unsavedKey).FieldValue().FieldValue(itoa(id), itoa(int64(price))).Build()
		writes = append(writes, s.set(id, entry), queue)
	}
	return s.send(ctx, append(writes, s.redis.B().Exec().Build())...)
}

func (s writeBehind) repriced(ctx context.Context, id int64, price catalog.Amount) (Entry, error) {
	body, _, err := s.Get(ctx, id)
	if err != nil {
		return Entry{}, err
	}
	var product detail.Document
	if err := json.Unmarshal(body, &product); err != nil {
		return Entry{}, err
	}
	product.Price, product.Version = product.Currency.Format(price), product.Version+1
	body, err = json.Marshal(product)
	return Entry{product.Version, body}, err
}

func (s writeBehind) keepFlushing(ctx context.Context) {
	for ticks := time.Tick(FlushEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if err := s.flush(ctx); err != nil {
			slog.Warn("will flush again", "error", err)
		}
	}
}

func (s writeBehind) flush(ctx context.Context) error {
	unsaved, err := s.redis.Do(ctx, s.redis.B().Hgetall().Key(unsavedKey).Build()).AsIntMap()
	if err != nil || len(unsaved) == 0 {
		return err
	}
	prices := Prices{}
	var saved []rueidis.Completed
	for field, price := range unsaved {
		id, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return err
		}
		prices[id] = catalog.Amount(price)
		saved = append(saved, s.script(savedScript, []string{unsavedKey}, field, itoa(price)))
	}
	if err := s.shop.Update(ctx, prices); err != nil {
		return err
	}
	return s.send(ctx, saved...)
}
