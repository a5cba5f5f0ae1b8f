-- Enter some of the games that the first release has finished into the feed.
-- include feed
return adopt(tonumber(ARGV[1]))
