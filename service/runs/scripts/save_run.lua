-- Make the writes that replace a run, if nobody else has, or that create one, if there is room.
-- Replies with 1 once it is stored, 0 if it has changed, -1 without room, -2 if its client has
-- used up its places, or an earlier receipt.
-- include writes
local own, active, clients, receipt = unpack(KEYS, 1, 4) -- without a receipt, the run again
local previous, version, room, client, places = unpack(ARGV, 1, 5)

local stored = redis.call('HGET', own, 'version') or ''
if stored == version or (previous == '' and stored ~= '') then return 1 end -- sent twice
if stored ~= previous then return 0 end

if previous == '' then
  local earlier = receipt ~= own and redis.call('GET', receipt)
  if earlier then return earlier end
  if redis.call('ZCARD', active) >= tonumber(room) then return -1 end
  if places ~= '0' then
    local left = tonumber(places)
    for _, other in ipairs(redis.call('ZRANGE', active, 0, -1)) do
      if redis.call('HGET', clients, other) == client then left = left - 1 end
    end
    if left <= 0 then return -2 end
  end
end
write_all(6)
return 1
