package cachesvc

import "github.com/redis/go-redis/v9"

// These scripts hold every write that the package makes.
//
// Each names one entry, as KEYS[1], and its lease, as KEYS[2]. The client
// cannot tell whether its server is sharded, and a proxy may run a script on
// its first key's shard with no complaint about the others. Some proxies also
// refuse a command whose key is not written KEYS[n].
//
// Each script answers {a number, the entry's PTTL, the entry}.

// acquireScript takes the lease, unless the entry is no longer the one that the
// caller saw: then a fill has just ended, and its entry is the answer.
//
// A read is two commands, and a fill may come between them: the new entry then
// seems to have the old one's TTL. So a refresh-ahead has the TTL checked again.
var acquireScript = newScript("acquire", readEntry+readLease+`
local token, seconds, seen, length, force, dueBelow = unpack(ARGV)
if force == '0' and entry and string.sub(entry, 1, tonumber(length)) ~= seen then
  return {0, redis.call('PTTL', KEYS[1]), entry}
end
if dueBelow ~= '0' and redis.call('PTTL', KEYS[1]) > tonumber(dueBelow) then
  return {0, -2, ''}
end
if leaseLeft > 0 and leaseLeft <= tonumber(seconds) * 1000 then
  return {0, -2, ''}
end
redis.call('SETEX', KEYS[2], seconds, token)
return {1, -2, ''}`)

// storeScript is the fence. With no value it only frees the lease.
var storeScript = newScript("store", `
local token, seconds, value = unpack(ARGV)
local holder = redis.pcall('GET', KEYS[2])
if holder ~= token then
  return {0, -2, ''}
end
if value ~= '' then
  redis.call('SETEX', KEYS[1], seconds, value)
end
redis.call('SETEX', KEYS[2], 1, 'free')
return {1, -2, ''}`)

// lookScript sees lease and entry at one instant, and writes nothing.
var lookScript = newScript("look", readEntry+readLease+`
return {leaseLeft, redis.call('PTTL', KEYS[1]), string.sub(entry or '', 1, tonumber(ARGV[1]))}`)

// readEntry sets entry, which is false unless the key holds a string.
const readEntry = `
local entry = redis.pcall('GET', KEYS[1])
entry = type(entry) == 'string' and entry`

// readLease sets leaseLeft, in milliseconds. It is 0 if no fill holds the lease.
const readLease = `
local holder, leaseLeft = redis.pcall('GET', KEYS[2]), 0
if type(holder) == 'string' and holder ~= 'free' then
  local left = redis.call('PTTL', KEYS[2])
  leaseLeft = left < 0 and 0 or math.max(left, 1)
end`

// A script has a form for one entry, and one that repeats it for many.
type script struct {
	one, many program
}

type program struct {
	source, hash string
}

// newScript gives each step of many a pair of keys and an equal share of the arguments.
func newScript(name, body string) script {
	compile := func(code string) program {
		source := "-- cachesvc " + name + code
		return program{source: source, hash: redis.NewScript(source).Hash()}
	}
	return script{one: compile(body), many: compile(`
local function step(KEYS, ARGV)` + body + `
end
local count, replies = #KEYS / 2, {}
local width = #ARGV / count
for i = 1, count do
  replies[i] = step({KEYS[2*i - 1], KEYS[2*i]}, {unpack(ARGV, (i-1)*width + 1, i*width)})
end
return replies`)}
}

// leaseKey shares a cluster slot with the entry, whose whole key is its hash tag.
func leaseKey(entryKey string) string { return "lock:{" + entryKey + "}" }
