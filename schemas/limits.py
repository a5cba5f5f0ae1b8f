"""Versions and limits that clients can rely on."""

FORMAT = 1  # of records, and of all that is stored unless it needs more
NEWEST_FORMAT = 2  # of a game in which a seat was left, or autoplay is forbidden
RULES_VERSION = 1

BODY_BYTES = 256 * 1024
BODY_DEPTH = 32
SEED_LENGTH = 256
NAME_LENGTH = 64
MOVES = 1_000
PAGE = 1_000
VIEWS = 200
ERRORS = 20
WAIT_SECONDS = 30
MOVE_SECONDS = 604_800
ROUNDS_OVER_HTTP = 20_000
GAMES = 1_000_000_000
LAST_DEAL = 2**53 - 1
