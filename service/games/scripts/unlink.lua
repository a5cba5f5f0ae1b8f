-- Forget a game's rematch, unless another has taken its place.
if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('UNLINK', KEYS[1]) end
