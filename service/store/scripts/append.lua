-- Append events if the stream has not moved, and bring all that is kept beside it up to date.
-- Replies with 1 once they are stored, 0 if the stream has moved, -1 if it has been packed, or an
-- earlier request's receipt.
local events, snapshot_key, receipt_key, due, background, due_since, attempts, lobby, unfinished,
  shares, counters = unpack(KEYS)
local game, seq, previous, append, format, snapshot, receipt, receipt_seconds, status, changed_at,
  due_at, sweep_at, is_background, lobby_entry, moves, share = unpack(ARGV, 1, 16)
local FIRST_EVENT = 17

local newest = redis.pcall('XREVRANGE', events, '+', '-', 'COUNT', 1)
if newest.err then return -1 end
local last = newest[1]
-- After a failover two histories can have the same length, so the append's id is compared too.
local unmoved = last and last[1] == '0-' .. seq and last[2][4] == previous
  and redis.call('XLEN', events) == tonumber(seq)
if not (unmoved or (not last and seq == '0')) then
  local id = string.format('0-%d', seq + 1)
  local following = redis.call('XRANGE', events, id, id)[1]
  if following and following[2][4] == append then return 1 end -- sent twice
  redis.call('HINCRBY', counters, 'conflicts', 1)
  return 0
end

local earlier = receipt ~= '' and redis.call('GET', receipt_key)
if earlier then return earlier end

-- XADD goes first: Redis refuses a script for want of memory only at its first write.
for i = FIRST_EVENT, #ARGV do
  local id = string.format('0-%d', seq + i - FIRST_EVENT + 1)
  redis.call('XADD', events, id, 'format', format, 'append', append, 'event', ARGV[i])
end
if snapshot ~= '' then redis.call('SET', snapshot_key, snapshot) end

if receipt ~= '' then
  redis.call('SET', receipt_key, receipt)
  if receipt_seconds ~= '0' then redis.call('EXPIRE', receipt_key, receipt_seconds) end
end

if redis.call('ZREM', due_since, game) == 1 then
  redis.call('ZREM', due, game)
  redis.call('ZREM', background, game)
  redis.call('HDEL', attempts, game)
end
if due_at ~= '' then
  redis.call('ZADD', is_background == '1' and background or due, sweep_at, game)
  redis.call('ZADD', due_since, due_at, game)
end
if share ~= '' then redis.call('HSET', shares, game, share) end

if lobby_entry ~= '' and status == 'waiting' then
  redis.call('ZADD', lobby, 0, lobby_entry)
elseif lobby_entry ~= '' then
  redis.call('ZREM', lobby, lobby_entry)
end

if status == 'finished' then
  -- include feed
  redis.call('ZREM', unfinished, game)
  enter_feed(game, changed_at)
  redis.call('HDEL', shares, game)
else
  redis.call('ZADD', unfinished, changed_at, game)
end

if moves ~= '0' then redis.call('HINCRBY', counters, 'moves', moves) end
redis.pcall('PUBLISH', events, '') -- stored is stored, even if an ACL forbids this
return 1
