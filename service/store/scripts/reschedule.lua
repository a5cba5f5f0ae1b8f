-- Change when a game is due, unless it has moved on. Without a time, nothing is due in it.
local events, due, background, due_since, attempts = unpack(KEYS)
local game, append, due_at, is_background = unpack(ARGV)

local last = redis.pcall('XREVRANGE', events, '+', '-', 'COUNT', 1)[1] -- none if it is packed
if (last and last[2][4] or '') ~= append then return end

for _, index in ipairs({due, background, due_since}) do redis.call('ZREM', index, game) end
redis.call('HDEL', attempts, game)
if due_at ~= '' then
  redis.call('ZADD', is_background == '1' and background or due, due_at, game)
  redis.call('ZADD', due_since, due_at, game)
end
