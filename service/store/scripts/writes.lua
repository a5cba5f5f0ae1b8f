-- Included by the scripts that carry out a caller's writes. Those end the arguments, each as its
-- number of words and then the words: a command of Redis's, or one of these.
-- include feed
local OURS = {FEEDADD = enter_feed, FEEDREM = leave_feed}

function OURS.WAKE(channel, news)
  redis.pcall('PUBLISH', channel, news or '') -- stored is stored, even if an ACL forbids this
end

local function write_all(at)
  while at <= #ARGV do
    local last, ours = at + ARGV[at], OURS[ARGV[at + 1]]
    if ours then ours(unpack(ARGV, at + 2, last)) else redis.call(unpack(ARGV, at + 1, last)) end
    at = last + 1
  end
end
