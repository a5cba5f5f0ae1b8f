"""Users' own bots, and the games that they play on this machine."""
