"""Players: a name and a key, which hold across games."""
