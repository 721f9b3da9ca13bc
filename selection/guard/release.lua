-- Ends each person's lease, if the token given for them owns it. The layout is admit.lua's.
local tokens, first = ARGV[1], 2
local sub = string.sub
local noLease = struct.pack('d', 0)

local stored = redis.call('HMGET', KEYS[1], unpack(ARGV, first))
local writes, n = {}, 0

for i = 1, #stored do
  local state = stored[i]
  if state and sub(state, 25, 40) == sub(tokens, 16 * i - 15, 16 * i) then
    writes[n + 1], writes[n + 2], n = ARGV[first + i - 1], sub(state, 1, 16) .. noLease .. sub(state, 25), n + 2
  end
end

if n > 0 then
  redis.call('HSET', KEYS[1], unpack(writes))
end
return 0
