-- The store's random name, which the first to ask gives it.
local name = redis.call('GET', KEYS[1])
if name then return name end

redis.call('DEL', KEYS[1]) -- first, so that a full Redis takes the name too
redis.call('SET', KEYS[1], ARGV[1])
return ARGV[1]
