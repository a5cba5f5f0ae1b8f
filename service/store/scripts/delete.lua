-- Remove a game whole. With a time, only if the game has not changed since.
local events, snapshot, next_game, due, background, due_since, attempts, lobby, unfinished,
  finished, shares = unpack(KEYS)
local game, lobby_entry, idle_since = unpack(ARGV)

if idle_since ~= '' then
  local changed_at = redis.call('ZSCORE', unfinished, game) or redis.call('ZSCORE', finished, game)
  if changed_at and tonumber(changed_at) > tonumber(idle_since) then return end
end

redis.call('UNLINK', events, snapshot, next_game)
for _, index in ipairs({due, background, due_since, unfinished, finished}) do
  redis.call('ZREM', index, game)
end
redis.call('ZREM', lobby, lobby_entry)
redis.call('HDEL', attempts, game)
redis.call('HDEL', shares, game)
redis.pcall('PUBLISH', events, '')
