package cachesvc

import "github.com/redis/go-redis/v9"

// These scripts hold every write that the package makes.

// claimScript takes the lease, unless the entry is no longer the one that the
// caller saw: then a fill has just ended, and its entry is the answer.
var claimScript = newScript("claim", `
local function step(entry, lease, token, seconds, seen, length, force)
  local value = text(entry)
  if force == '0' and value and string.sub(value, 1, tonumber(length)) ~= seen then
    return {0, redis.call('PTTL', entry), value}
  end
  local left = leaseLeft(lease)
  if left > 0 and left <= tonumber(seconds) * 1000 then
    return {0, -2, ''}
  end
  redis.call('SETEX', lease, seconds, token)
  return {1, -2, ''}
end`)

// storeScript is the fence. With no value it only frees the lease.
var storeScript = newScript("store", `
local function step(entry, lease, token, seconds, value)
  if text(lease) ~= token then
    return {0, -2, ''}
  end
  if value ~= '' then
    redis.call('SETEX', entry, seconds, value)
  end
  redis.call('SETEX', lease, 1, 'free')
  return {1, -2, ''}
end`)

// lookScript sees lease and entry at one instant, and writes nothing.
var lookScript = newScript("look", `
local function step(entry, lease, length)
  return {leaseLeft(lease), redis.call('PTTL', entry), string.sub(text(entry) or '', 1, tonumber(length))}
end`)

// A script runs its step for each pair of keys, with an equal share of the
// arguments. Every step answers {a number, the entry's PTTL, the entry}.
type script struct {
	source, hash string
}

func newScript(name, step string) script {
	source := "-- cachesvc " + name + `
local function text(key)
  local value = redis.pcall('GET', key)
  return type(value) == 'string' and value
end
local function leaseLeft(lease)
  local token = text(lease)
  if not token or token == 'free' then
    return 0
  end
  local left = redis.call('PTTL', lease)
  return left < 0 and 0 or math.max(left, 1)
end` + step + `
local count, replies = #KEYS / 2, {}
local width = #ARGV / count
for i = 1, count do
  replies[i] = step(KEYS[2*i - 1], KEYS[2*i], unpack(ARGV, (i-1)*width + 1, i*width))
end
return replies`
	return script{source: source, hash: redis.NewScript(source).Hash()}
}

// leaseKey shares a cluster slot with the entry, whose whole key is its hash tag.
func leaseKey(entryKey string) string { return "lock:{" + entryKey + "}" }
