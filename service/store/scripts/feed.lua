-- Included by the scripts that change a tag's feed.
--
-- An entry's position is Redis's time in microseconds, but always above the one before, which it
-- names. History can only fork when the server changes, so each server writes an epoch of its own,
-- and `history` has each epoch's last position. That still tells a cursor into lost history from a
-- sound one when the entries around it have been deleted.
local function leave_feed(feed, id)
  local position = redis.call('HGET', feed .. ':places', id)
  if not position then return end
  redis.call('HDEL', feed .. ':places', id)
  redis.call('XDEL', feed, position .. '-0')
  if redis.call('XLEN', feed) == 0 then redis.call('DEL', feed) end
end

local server
local function this_server()
  local info = redis.pcall('INFO', 'replication')
  return type(info) == 'string' and string.match(info, 'master_replid:(%x+)') or ''
end

local function enter_feed(feed, id, ended_at)
  leave_feed(feed, id) -- if its stream was deleted by hand, and has been imported again
  server = server or this_server()
  local history, time = feed .. ':history', redis.call('TIME')
  local writer, epoch = unpack(redis.call('HMGET', history, 'server', 'epoch'))
  local last = epoch and redis.call('HGET', history, epoch) or '0'
  local position = string.format('%.0f', math.max(last + 1, time[1] * 1e6 + time[2]))
  if writer ~= server then epoch = string.sub(position, -8) end -- as good as random

  redis.call('XADD', feed, position .. '-0', 'id', id, 'at', ended_at, 'epoch', epoch, 'after', last)
  redis.call('HSET', history, 'server', server, 'epoch', epoch, epoch, position)
  redis.call('HSET', feed .. ':places', id, position)
  redis.pcall('PUBLISH', feed, '')
end
