-- Remove a run whole. A full Redis would refuse the same in a MULTI.
local own, active, ended, clients = unpack(KEYS)

redis.call('UNLINK', own)
redis.call('ZREM', active, ARGV[1])
redis.call('ZREM', ended, ARGV[1])
redis.call('HDEL', clients, ARGV[1])
redis.pcall('PUBLISH', own, '')
