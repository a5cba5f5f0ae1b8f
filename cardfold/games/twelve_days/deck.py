"""The cards of 12 Days: two of value 0, and of each other value as many as it says."""

DECK = (0, 0, *(value for value in range(1, 13) for _ in range(value)))
