-- Replace a run if nobody else has, or create one if there is room.
-- Replies with 1 once it is stored, 0 if it has changed, -1 without room, -2 if its client has
-- used up its places, or an earlier receipt.
local own, active, ended, clients, receipt_key, counters = unpack(KEYS)
local id, previous, version, run, tally, rank, ended_at, counter, items, room, receipt,
  receipt_seconds, client, places = unpack(ARGV)

local stored = redis.call('HGET', own, 'version') or ''
if stored == version or (previous == '' and stored ~= '') then return 1 end -- sent twice
if stored ~= previous then return 0 end

if previous == '' then
  local earlier = receipt ~= '' and redis.call('GET', receipt_key)
  if earlier then return earlier end
  if redis.call('ZCARD', active) >= tonumber(room) then return -1 end
  if places ~= '0' then
    local left = tonumber(places)
    for _, other in ipairs(redis.call('ZRANGE', active, 0, -1)) do
      if redis.call('HGET', clients, other) == client then left = left - 1 end
    end
    if left <= 0 then return -2 end
  end
  redis.call('HSET', clients, id, client)
end

if ended_at ~= '' then redis.call('ZREM', active, id) end -- first, so a full Redis lets it end
redis.call('HSET', own, 'version', version, 'run', run)
if tally ~= '' then redis.call('HSET', own, 'tally', tally) end
if receipt ~= '' then redis.call('SET', receipt_key, receipt, 'EX', receipt_seconds) end
if items ~= '0' then redis.call('HINCRBY', counters, counter, items) end

if ended_at == '' then
  redis.call('ZADD', active, rank, id)
else
  redis.call('ZADD', ended, ended_at, id)
  redis.call('HDEL', clients, id)
  redis.pcall('PUBLISH', own, '')
end
return 1
