"""The limits of the HTTP API. cardfold.engine.limits has those that hold everywhere."""

BODY_BYTES = 256 * 1024
RECORD_BYTES = 2048 * 1024  # of a body that may be a record: a hundred for each of its moves
BODY_DEPTH = 32
PAGE = 1_000
VIEWS = 200
WAIT_SECONDS = 30
MOVE_SECONDS = 604_800
PLAYERS = 1_000_000
PLAYERS_GAMES = 20_000  # unfinished, of one player
CONTESTS = 2_000  # unfinished
ENTRANTS = 2_000  # of one contest
HOUSE_BOTS = 12
CONTEST_GAMES = 1_000_000  # of a tournament
CONTEST_TABLES = 1_000  # the games in progress of one contest
GAMES_AT_ONCE = 32  # the most that a contest may give an entrant
