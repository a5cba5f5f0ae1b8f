-- The milliseconds since the older of the roles' last heartbeats, and when service last resumed.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local web, bots, resumed = unpack(redis.call('HMGET', KEYS[1], 'web', 'bots', 'resumed'))
return {now - math.min(tonumber(web or now), tonumber(bots or now)), resumed or 0}
