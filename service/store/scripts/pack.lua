-- Replace a finished game's stream by its packed events, unless it is another game by now.
-- Without them, only take the game off the list of those to pack.
local events, snapshot, unpacked, packed = unpack(KEYS)
local game, append, value, keeps_snapshot = unpack(ARGV)

local finished_at = redis.call('ZSCORE', unpacked, game)
if not finished_at then return end
if value ~= '' then
  local last = redis.pcall('XREVRANGE', events, '+', '-', 'COUNT', 1)[1]
  if not (last and last[2][4] == append) then return end
end

redis.call('ZREM', unpacked, game) -- first, so that a full Redis can make room this way
redis.call('ZADD', packed, finished_at, game)
if value == '' then return end
redis.call('SET', events, value)
if keeps_snapshot == '0' then redis.call('UNLINK', snapshot) end
