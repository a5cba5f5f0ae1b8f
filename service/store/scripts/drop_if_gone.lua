-- Drop a game from the feed if the first release has deleted it, and perhaps imported it again
-- without its end. Replies with 1 if so.
-- include feed
local events, snapshot, next_game, unfinished = unpack(KEYS)
local game = ARGV[1]

if redis.call('EXISTS', events) == 0 then
  redis.call('UNLINK', snapshot, next_game)
elseif not redis.call('ZSCORE', unfinished, game) then
  return 0
end
leave_feed(game)
return 1
