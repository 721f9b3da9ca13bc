-- Runs every command that this package uses, so that Redis counts as up only
-- when real work would succeed. A Redis that is full or a replica still answers
-- PING, and an account may be allowed to write but not to run scripts.
-- The first write adds data, since a full Redis refuses only such a script.
local hash, set, number = KEYS[1], KEYS[2], KEYS[3]

redis.call('TIME')
redis.call('HSET', hash, 'field', 1)
redis.call('HINCRBY', hash, 'field', 1)
redis.call('HMGET', hash, 'field')
redis.call('HEXISTS', hash, 'field')
redis.call('HLEN', hash)
redis.call('PEXPIRE', hash, 1000)
redis.call('PTTL', hash)
redis.call('SADD', set, 'member')
redis.call('SISMEMBER', set, 'member')
redis.call('SREM', set, 'member')
redis.call('SET', number, 1)
redis.call('GET', number)
redis.call('DECR', number)
redis.call('INCRBY', number, 1)
redis.call('EXISTS', number)
return redis.call('DEL', hash, number)
