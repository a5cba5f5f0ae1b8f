-- Make the writes, whatever has happened. A full Redis would refuse the same in a MULTI.
-- include writes
write_all(1)
