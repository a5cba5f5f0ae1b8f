-- The milliseconds since the older of the roles' last heartbeats, and the outages so far.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local web, bots, outages = unpack(redis.call('HMGET', KEYS[1], 'web', 'bots', 'outages'))
return {now - math.min(tonumber(web or now), tonumber(bots or now)), outages or ''}
