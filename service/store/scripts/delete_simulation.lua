-- Remove a simulation whole. A full Redis would refuse the same in a MULTI.
local simulation, active, ended, clients = unpack(KEYS)

redis.call('UNLINK', simulation)
redis.call('ZREM', active, ARGV[1])
redis.call('ZREM', ended, ARGV[1])
redis.call('HDEL', clients, ARGV[1])
redis.pcall('PUBLISH', simulation, '')
