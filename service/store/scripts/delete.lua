-- Remove a game whole. With a time, only if the game has not changed since.
-- include feed
local events, snapshot, next_game, due, background, due_since, attempts, lobby, unfinished, shares =
  unpack(KEYS)
local game, lobby_entry, idle_since = unpack(ARGV)

for _, index in ipairs(idle_since ~= '' and {unfinished, select(4, feed_keys())} or {}) do
  local changed_at = redis.call('ZSCORE', index, game)
  if changed_at and tonumber(changed_at) > tonumber(idle_since) then return end
end

redis.call('UNLINK', events, snapshot, next_game)
leave_feed(game)
for _, index in ipairs({due, background, due_since, unfinished}) do
  redis.call('ZREM', index, game)
end
redis.call('ZREM', lobby, lobby_entry)
redis.call('HDEL', attempts, game)
redis.call('HDEL', shares, game)
redis.pcall('PUBLISH', events, '')
