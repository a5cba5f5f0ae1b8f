-- Make the writes if a stream's latest append is the one named: `packed` once it is packed, and
-- nothing if there is none. `*` fits any, and `+` any but that.
-- include writes
local stream, expected = KEYS[1], ARGV[1]

-- An entry is {id, {'format', format, 'append', append, 'event', event}}.
local newest = redis.pcall('XREVRANGE', stream, '+', '-', 'COUNT', 1)
local latest = newest.err and 'packed' or newest[1] and newest[1][2][4] or ''
if expected == latest or expected == '*' or (expected == '+' and latest ~= '') then write_all(2) end
