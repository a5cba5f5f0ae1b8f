-- Take a due game for one more attempt, and put the next off by the delay for that attempt.
-- Replies with the attempt's number, or 0 if another sweep has taken the game.
local due, attempts = unpack(KEYS)
local game, now, counts = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local FIRST_DELAY = 4

local sweep_at = redis.call('ZSCORE', due, game)
if not sweep_at or tonumber(sweep_at) > now then return 0 end

local attempt = math.max(1, redis.call('HINCRBY', attempts, game, counts))
local delay = ARGV[math.min(FIRST_DELAY + attempt - 1, #ARGV)]
redis.call('ZADD', due, string.format('%.0f', now + delay), game)
return attempt
