-- Add milliseconds to a debt, which is its key's time to live.
local debt = math.max(0, redis.call('PTTL', KEYS[1])) + ARGV[1]
if debt > 0 then redis.call('SET', KEYS[1], '', 'PX', string.format('%.0f', debt)) end
