-- Note that a role is up, and if it had been silent for long, that service has just resumed.
-- Silence is measured by Redis's clock, as hosts may differ. Replies with when service resumed.
local role, outage, callers_now = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local last = redis.call('HGET', KEYS[1], role)
redis.call('HSET', KEYS[1], role, string.format('%.0f', now))
if last and now - last > outage then redis.call('HSET', KEYS[1], 'resumed', callers_now) end
return redis.call('HGET', KEYS[1], 'resumed') or 0
