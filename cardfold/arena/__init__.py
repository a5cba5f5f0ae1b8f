"""Playing any bots on this machine, the user's own among them, and judging which is better."""
