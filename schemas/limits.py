"""The limits of the HTTP API. cardfold.engine.limits has those that hold everywhere."""

BODY_BYTES = 256 * 1024
RECORD_BYTES = 2048 * 1024  # of a body that may be a record: a hundred for each of its moves
BODY_DEPTH = 32
PAGE = 1_000
VIEWS = 200
WAIT_SECONDS = 30
MOVE_SECONDS = 604_800
