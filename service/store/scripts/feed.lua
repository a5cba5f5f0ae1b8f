-- Included by the scripts that change a tag's feed. These keys come last in each.
--
-- An entry's position is Redis's time in microseconds, but always above the one before, which it
-- names. History can only fork when the server changes, so each server writes an epoch of its own,
-- and `history` has each epoch's last position. That still tells a cursor into lost history from a
-- sound one when the games around it have been deleted.
local function feed_keys() return unpack(KEYS, #KEYS - 5) end

local function leave_feed(game)
  local feed, places, _, finished, unpacked, packed = feed_keys()
  for _, index in ipairs({finished, unpacked, packed}) do redis.call('ZREM', index, game) end
  local position = redis.call('HGET', places, game)
  if not position then return end
  redis.call('HDEL', places, game)
  redis.call('XDEL', feed, position .. '-0')
  if redis.call('XLEN', feed) == 0 then redis.call('DEL', feed) end
end

local server
local function this_server()
  local info = redis.pcall('INFO', 'replication')
  return type(info) == 'string' and string.match(info, 'master_replid:(%x+)') or ''
end

local function enter_feed(game, finished_at)
  local feed, places, history, _, unpacked = feed_keys()
  leave_feed(game) -- the first release deletes a game without knowing of the feed
  server = server or this_server()
  local time = redis.call('TIME')
  local writer, epoch = unpack(redis.call('HMGET', history, 'server', 'epoch'))
  local last = epoch and redis.call('HGET', history, epoch) or '0'
  local position = string.format('%.0f', math.max(last + 1, time[1] * 1e6 + time[2]))
  if writer ~= server then epoch = string.sub(position, -8) end -- as good as random

  redis.call('XADD', feed, position .. '-0',
    'game', game, 'at', finished_at, 'epoch', epoch, 'after', last)
  redis.call('HSET', history, 'server', server, 'epoch', epoch, epoch, position)
  redis.call('HSET', places, game, position)
  redis.call('ZADD', unpacked, finished_at, game)
  redis.pcall('PUBLISH', feed, '')
end

-- The first release only adds a game to `finished`. So whatever is there has yet to enter the
-- feed, whatever its time. Gives how many did.
local function adopt(most)
  local finished = select(4, feed_keys())
  local found = redis.call('ZRANGE', finished, 0, most - 1, 'WITHSCORES')
  for i = 1, #found, 2 do enter_feed(found[i], string.format('%.0f', found[i + 1])) end
  return #found / 2
end
