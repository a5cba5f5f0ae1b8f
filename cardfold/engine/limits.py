"""Versions and limits that hold wherever a game is played."""

from math import lcm

FORMAT = 1  # of records and receipts
GAME_FORMAT = 2  # of stored games and runs

SEATS = 6
WHOLE_WIN = lcm(*range(1, SEATS + 1))  # splits evenly among any number of winners
SEED_LENGTH = 256
NAME_LENGTH = 64
MOVES = 20_000  # in a record
ITEMS = 1_000  # in a list within a move, the options or a layout
ERRORS = 20  # in a refusal
ROUNDS = 1_000_000  # the highest round limit that a game may offer
ROUNDS_OVER_HTTP = 20_000
FOLLOW_UPS = 100_000  # in a row, after which the rules are taken to be in a loop
GAMES = 1_000_000_000
LAST_DEAL = 2**53 - 1
PLAYOUTS = 1_000_000  # for a move of `search:N`
