-- The entries after a position, each as one line. Nil if that position is not of this history.
local feed, _, history = unpack(KEYS)
local epoch, position, count = ARGV[1], tonumber(ARGV[2]), ARGV[3]

if position > tonumber(redis.call('HGET', history, epoch) or 0) then return false end

local lines = {}
local start = string.format('%.0f-0', position + 1)
for i, entry in ipairs(redis.call('XRANGE', feed, start, '+', 'COUNT', count)) do
  local _, id, _, at, _, its_epoch, _, after = unpack(entry[2])
  if tonumber(after) < position then return false end -- keys were restored into a running server
  lines[i] = table.concat({string.sub(entry[1], 1, -3), its_epoch, id, at}, ' ')
end
return lines
