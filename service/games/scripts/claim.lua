-- Take some games that are due, and put each off by the delay for that attempt.
-- Replies with the attempt's number and the game, for each.
local due, attempts = unpack(KEYS)
local now, most = tonumber(ARGV[1]), tonumber(ARGV[2])
local FIRST_DELAY = 3

local claims = {}
for n, game in ipairs(redis.call('ZRANGEBYSCORE', due, 0, ARGV[1], 'LIMIT', 0, most + 1)) do
  if n > most then
    redis.pcall('PUBLISH', due, '') -- for whichever worker is free first
  else
    local attempt = redis.call('HINCRBY', attempts, game, 1)
    local delay = ARGV[math.min(FIRST_DELAY + attempt - 1, #ARGV)]
    redis.call('ZADD', due, string.format('%.0f', now + delay), game)
    claims[n] = {attempt, game}
  end
end
return claims
