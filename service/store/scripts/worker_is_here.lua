-- Note until when a worker counts as live.
local name, now, live_until = unpack(ARGV)

redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now) -- first, so that a full Redis hides no worker
redis.call('ZADD', KEYS[1], live_until, name)
