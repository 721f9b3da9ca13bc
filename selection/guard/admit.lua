-- Judges claims in order. KEYS[1] is a hash with a field for each person:
-- the end of their window, its count and the end of their lease, then their
-- recent tokens, newest first. The lease is the newest token's, and holds only
-- while that token is in the set KEYS[2], so that nobody else can release it.
-- The answer for a claim is 0 to go on, -1 for a repeat, -2 for in flight, or
-- the milliseconds until the rate limit allows it.
local limit, window, lease, memory, kept = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4], tonumber(ARGV[5])
local tokens, first = ARGV[6], 7
local pack, unpackState, find, sub = struct.pack, struct.unpack, string.find, string.sub

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local stored = redis.call('HMGET', KEYS[1], unpack(ARGV, first))
local written, writes, leased, n, verdicts = {}, {}, {}, 0, {}

for i = 1, #stored do
  local person, token = ARGV[first + i - 1], sub(tokens, 16 * i - 15, 16 * i)
  local state = written[person] or stored[i]
  local ends, count, leaseEnds, recent = 0, 0, 0, ''
  if state then
    ends, count, leaseEnds = unpackState('ddd', state)
    recent = sub(state, 25)
  end
  if ends <= now then
    ends, count = now + window, 0
  end

  if state and find(recent, token, 1, true) then
    verdicts[i] = -1
  elseif limit > 0 and count >= limit then
    verdicts[i] = ends - now
  elseif written[person] or leaseEnds > now and redis.call('SISMEMBER', KEYS[2], sub(recent, 1, 16)) == 1 then
    verdicts[i] = -2
  else
    verdicts[i], n = 0, n + 1
    state = pack('dddc0c0', ends, count + 1, now + lease, token, state and sub(recent, 1, 16 * (kept - 1)) or '')
    written[person], writes[2 * n - 1], writes[2 * n], leased[n] = state, person, state, token
  end
end

if n > 0 then
  redis.call('HSET', KEYS[1], unpack(writes))
  redis.call('PEXPIRE', KEYS[1], memory)
  redis.call('SADD', KEYS[2], unpack(leased))
  redis.call('PEXPIRE', KEYS[2], lease)
end
return verdicts
