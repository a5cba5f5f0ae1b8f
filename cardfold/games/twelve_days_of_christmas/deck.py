"""The cards of 12 Days of Christmas: of each value as many as it says."""

DECK = tuple(value for value in range(1, 13) for _ in range(value))
