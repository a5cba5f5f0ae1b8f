-- A game as it stands: its last entry's id, format and append, its rematch, a request's receipt,
-- and if the log is whole, a shortcut: the events since the caller's table, or else since the
-- snapshot, and then that too. Nil if there is no such game.
-- For a packed game: nil, its value, and what is kept beside it.
local events, snapshot_key, next_key, receipt_key = unpack(KEYS)
local known_id, known_append = unpack(ARGV)
local LONGEST_TAIL = 100

local newest = redis.pcall('XREVRANGE', events, '+', '-', 'COUNT', 1)
if newest.err then
  local beside = redis.call('MGET', snapshot_key, next_key, receipt_key)
  beside[3] = receipt_key ~= events and beside[3] -- that key stands in where there is no receipt
  return {false, redis.call('GET', events), beside}
end
local last = newest[1]
if not last then return false end
local last_id, last_append = last[1], last[2][4] or ''

-- Entries lost from the end leave no gap, but the stream remembers its highest id.
local function is_whole()
  local info, facts = redis.call('XINFO', 'STREAM', events), {}
  for i = 1, #info, 2 do facts[info[i]] = info[i + 1] end
  return facts['last-generated-id'] == '0-' .. facts['length']
end

-- Nil unless that entry is still in the log: a failover may have lost it.
local function since(id, append)
  if id == last_id then return append == last_append and {} end
  local entries = id and id ~= '' and redis.call('XRANGE', events, id, '+', 'COUNT', LONGEST_TAIL)
  if not (entries and entries[1] and entries[1][2][4] == append) then return nil end
  if entries[1][1] ~= id or entries[#entries][1] ~= last_id then return nil end
  local tail = {}
  for i = 2, #entries do tail[i - 1] = entries[i][2][6] or '' end
  return tail
end

local snapshot, next_game, receipt = unpack(redis.call('MGET', snapshot_key, next_key, receipt_key))
local found = {last_id, last[2][2] or '', last_append, next_game, receipt}
if snapshot and is_whole() then
  local tail = since(known_id, known_append)
  if not tail then
    tail = since(string.match(string.sub(snapshot, 1, 160), '^%S+ %S+ (0%-%d+) (%x+) '))
    found[7] = tail and snapshot or nil
  end
  found[6] = tail or nil
end
return found
