-- A game as it stands: its last entry's id and append, its snapshot if that was made by this code
-- at that very entry and none is missing, its rematch, and a request's receipt.
-- Nil if there is no such game.
local events, snapshot_key, next_key, receipt_key = unpack(KEYS)
local code = ARGV[1]

local last = redis.call('XREVRANGE', events, '+', '-', 'COUNT', 1)[1]
if not last then return false end

local id, format, append = last[1], last[2][2] or '', last[2][4] or ''
local mark = table.concat({code, format, id, append, ''}, ' ')
local snapshot, next_game, receipt = unpack(redis.call('MGET', snapshot_key, next_key, receipt_key))
local whole = id == '0-' .. redis.call('XLEN', events)
local fresh = whole and snapshot and string.sub(snapshot, 1, #mark) == mark
return {id, append, fresh and string.sub(snapshot, #mark + 1), next_game, receipt}
