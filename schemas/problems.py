"""Everything that can be refused, and how a refusal reads (RFC 9457)."""

from cardfold.engine import Json
from cardfold.engine.errors import Problem

TYPE_PREFIX = "urn:cardfold:problem:"
KINDS = {
    "not_found": (404, "Not found"),
    "method_not_allowed": (405, "Method not allowed"),
    "too_large": (413, "Request too large"),
    "unauthorized": (401, "Unauthorized"),
    "forbidden": (403, "Forbidden"),
    "malformed_json": (400, "Malformed JSON"),
    "malformed_request": (400, "Malformed HTTP"),
    "invalid_request": (422, "Invalid request"),
    "key_reused": (422, "Idempotency key reused"),
    "game_over": (409, "The game is over"),
    "not_started": (409, "The game has not started"),
    "stale_turn": (409, "The game is at another turn"),
    "not_your_turn": (409, "Not your turn"),
    "not_finished": (409, "The game is not finished"),
    "game_full": (409, "The game is full"),
    "already_seated": (409, "That player has a seat there"),
    "forfeited": (409, "That seat has forfeited"),
    "name_taken": (409, "That name is taken"),
    "contest_over": (409, "The contest is over"),
    "limit_reached": (409, "A limit has been reached"),
    "already_started": (409, "The game has started"),
    "not_absent": (409, "That player is not absent"),
    "stale_cursor": (409, "The cursor is not of this history"),
    "illegal_move": (422, "Illegal move"),
    "result_mismatch": (422, "The result does not match"),
    "rate_limited": (429, "Too many requests"),
    "internal_error": (500, "Internal error"),
    "rules_failed": (500, "The game's rules failed"),
    "damaged": (500, "Damaged in storage"),
    "storage_unavailable": (503, "Storage unavailable"),
    "game_not_loaded": (503, "The game is not loaded"),
    "overloaded": (503, "Too many connections"),
    "storage_full": (503, "Storage full"),
}


def status_of(problem: Problem) -> int:
    return KINDS[problem.code][0]


def report_of(problem: Problem) -> Json:
    status, title = KINDS[problem.code]
    head = {"type": TYPE_PREFIX + problem.code, "status": status, "title": title}
    return head | {"code": problem.code, "detail": problem.detail} | problem.extra
