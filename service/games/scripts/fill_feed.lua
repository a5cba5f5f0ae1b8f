-- Move some games from the index `finished` into the feed. Replies with how many.
-- include feed
local finished, unpacked, feed = unpack(KEYS)

local found = redis.call('ZRANGE', finished, 0, 199, 'WITHSCORES')
for i = 1, #found, 2 do
  local game, finished_at = found[i], string.format('%.0f', found[i + 1])
  redis.call('ZREM', finished, game) -- first, so that a full Redis takes the rest
  enter_feed(feed, game, finished_at)
  redis.call('ZADD', unpacked, finished_at, game)
end
return #found / 2
