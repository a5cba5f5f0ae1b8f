"""Games in the store: their fold, their commands, and all that is kept beside their logs."""
