-- Keep a snapshot that a reader folded, unless the game has moved on, is gone, or has been packed
-- meanwhile. Without an entry's id, it is of a game that was packed already.
local events, snapshot_key = unpack(KEYS)
local id, snapshot = unpack(ARGV)

local found = redis.pcall('XREVRANGE', events, '+', '-', 'COUNT', 1)
if (id == '' and found.err) or (found[1] and found[1][1] == id) then
  redis.call('SET', snapshot_key, snapshot)
end
