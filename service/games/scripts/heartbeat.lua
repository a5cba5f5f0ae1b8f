-- Note that a role is up, and if it had been silent for long, that outage. Replies with the times
-- at which the outages began and ended. One of another role that is still going on ends now.
-- Silence is measured by Redis's clock, as hosts may differ.
local role, shortest, callers_now = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local KEPT = 100 * #' 1800000000000 1800000000000'
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function outage_of(which)
  local silence = now - (redis.call('HGET', KEYS[1], which) or now)
  if silence <= shortest then return '' end
  return string.format(' %013.0f %013.0f', math.max(0, callers_now - silence), callers_now)
end

local ended = outage_of(role)
local outages = string.sub((redis.call('HGET', KEYS[1], 'outages') or '') .. ended, -KEPT)
redis.call('HSET', KEYS[1], role, string.format('%.0f', now))
if ended ~= '' then redis.call('HSET', KEYS[1], 'outages', outages) end
return outages .. outage_of(role == 'web' and 'bots' or 'web')
