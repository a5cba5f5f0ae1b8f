"""The limits of the HTTP API. cardfold.engine.limits has those that hold everywhere."""

BODY_BYTES = 256 * 1024
BODY_DEPTH = 32
PAGE = 1_000
VIEWS = 200
WAIT_SECONDS = 30
MOVE_SECONDS = 604_800
