"""Redis, which is the only state: reaching it, and streams of events of any kind."""
