package strategy

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/redis/rueidis"
)

const lockPause = time.Millisecond

const (
	// All or none, so that two edits cannot each hold what the other needs.
	lockScript = `
if redis.call('EXISTS', unpack(KEYS)) > 0 then return 0 end
for _, key in ipairs(KEYS) do redis.call('SET', key, ARGV[1], 'EX', 3) end
return 1`
	unlockScript = `
for _, key in ipairs(KEYS) do
  if redis.call('GET', key) == ARGV[1] then redis.call('DEL', key) end
end
return 1`
)

// lock waits until it has the products to itself, across instances.
func (c *cache) lock(ctx context.Context, ids []int64) (unlock func(), err error) {
	names, token := keys("lock:", ids), rand.Text()
	for {
		taken, err := c.redis.Do(ctx, c.script(lockScript, names, token)).AsBool()
		if err != nil {
			return nil, err
		}
		if taken {
			// If the release fails, the lock runs out.
			return func() { c.redis.Do(c.life, c.script(unlockScript, names, token)) }, nil
		}
		time.Sleep(lockPause)
	}
}

func (c *cache) script(source string, keys []string, args ...string) rueidis.Completed {
	return c.redis.B().Arbitrary("EVAL", source, itoa(int64(len(keys)))).Args(keys...).Args(args...).Build()
}
