package strategy

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/rueidis"
)

// versionMarks deletes nothing. An edit raises a mark beside the entry, and an
// entry below its mark is a miss.
type versionMarks struct{ *cache }

const raiseScript = `
if tonumber(redis.call('GET', KEYS[1]) or 0) < tonumber(ARGV[1]) then
  redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
end
return 1`

func markKey(id int64) string { return "mark:" + Key(id) }

func (s versionMarks) Get(ctx context.Context, id int64) ([]byte, bool, error) {
	replies := s.redis.DoMulti(ctx, s.redis.B().Get().Key(markKey(id)).Build(), s.redis.B().Get().Key(Key(id)).Build())
	mark, err := replies[0].AsInt64()
	if rueidis.IsRedisNil(err) {
		mark = 1
	} else if err != nil {
		return nil, false, err
	}
	entry, err := decode(replies[1])
	if err != nil || entry.Version >= mark {
		return entry.Body, false, err
	}
	entry, err = s.fillOnce(id, mark, s.set)
	return entry.Body, true, err
}

func (s versionMarks) Edit(ctx context.Context, prices Prices) error {
	if err := s.shop.Update(ctx, prices); err != nil {
		return err
	}
	s.insist(func(ctx context.Context) error {
		rows, err := s.shop.versions(ctx, prices.IDs())
		if err != nil {
			return err
		}
		// A mark must outlive any entry that it condemns.
		seconds := itoa(int64(2 * (s.ttl + s.jitter) / time.Second))
		var raises []rueidis.Completed
		for _, row := range rows {
			raises = append(raises, s.script(raiseScript, []string{markKey(row.ID)}, itoa(row.Version), seconds))
		}
		return s.send(ctx, raises...)
	})
	return nil
}

func itoa(n int64) string { return strconv.FormatInt(n, 10) }
