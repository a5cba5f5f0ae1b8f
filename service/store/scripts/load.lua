-- A stream as it stands, or nil if there is none: its last entry's id, format and append, or once it
-- is packed, its value; a request's receipt; its notes; and if it is whole, a shortcut: the
-- snapshot and the events since that, or nil and the events since the caller's version.
local events, receipt_key = KEYS[1], KEYS[2] -- without a receipt, the stream again
local known_id, known_append = unpack(ARGV)
local LONGEST_TAIL = 100

-- An entry is {id, {'format', format, 'append', append, 'event', event}}.
local newest = redis.pcall('XREVRANGE', events, '+', '-', 'COUNT', 1)
if not (newest.err or newest[1]) then return false end
local receipt = receipt_key ~= events and redis.call('GET', receipt_key)
local notes = redis.call('MGET', unpack(KEYS, 3))
local snapshot = table.remove(notes, 1)
if newest.err then return {redis.call('GET', events), receipt, notes, snapshot, false} end
local last_id, last_format, last_append = newest[1][1], newest[1][2][2], newest[1][2][4] or ''

-- Entries lost from the end leave no gap, but the stream remembers its highest id.
local function is_whole()
  local info, facts = redis.call('XINFO', 'STREAM', events), {}
  for i = 1, #info, 2 do facts[info[i]] = info[i + 1] end
  return facts['last-generated-id'] == '0-' .. facts['length']
end

-- Nil unless that entry is still in the log: a failover may have lost it.
local function since(id, append)
  if id == last_id then return append == last_append and {} end
  local entries = id and id ~= '0-0' and redis.call('XRANGE', events, id, '+', 'COUNT', LONGEST_TAIL)
  if not (entries and entries[1] and entries[1][2][4] == append) then return nil end
  if entries[1][1] ~= id or entries[#entries][1] ~= last_id then return nil end
  local tail = {}
  for i = 2, #entries do tail[i - 1] = entries[i][2][6] or '' end
  return tail
end

local is_trusted = snapshot and is_whole()
local tail = is_trusted and since(known_id, known_append)
local needs_snapshot = is_trusted and not tail
if needs_snapshot then tail = since(string.match(string.sub(snapshot, 1, 40), '^(0%-%d+) (%x+) ')) end
local last = {last_id, last_format or '', last_append}
return {last, receipt, notes, needs_snapshot and tail and snapshot or false, tail or false}
