-- Count a request in a client's window. Replies with the count, and the milliseconds left.
local left = redis.call('PTTL', KEYS[1])
if left <= 0 then left = tonumber(ARGV[1]) end

redis.call('PEXPIRE', KEYS[1], left) -- first, so that a full Redis still counts, and replays go on
local count = redis.call('INCR', KEYS[1])
if count == 1 then redis.call('PEXPIRE', KEYS[1], left) end
return {count, left}
