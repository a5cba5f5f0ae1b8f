-- Make an append's writes if the stream has not moved. Replies with 1 once they are stored, 0 if
-- the stream has moved, -1 if it has been packed, or an earlier request's receipt.
-- include writes
local stream, counters, receipt = unpack(KEYS, 1, 3) -- without a receipt, the stream again
local seq, previous, append = unpack(ARGV, 1, 3)

-- An entry is {id, {'format', format, 'append', append, 'event', event}}.
local newest = redis.pcall('XREVRANGE', stream, '+', '-', 'COUNT', 1)
if newest.err then return -1 end
local last = newest[1]
-- After a failover two histories can have the same length, so the append's id is compared too.
local unmoved = last and last[1] == '0-' .. seq and last[2][4] == previous
  and redis.call('XLEN', stream) == tonumber(seq)
if not (unmoved or (not last and seq == '0')) then
  local id = string.format('0-%d', seq + 1)
  local following = redis.call('XRANGE', stream, id, id)[1]
  if following and following[2][4] == append then return 1 end -- sent twice
  redis.call('HINCRBY', counters, 'conflicts', 1)
  return 0
end

local earlier = receipt ~= stream and redis.call('GET', receipt)
if earlier then return earlier end
write_all(4)
return 1
