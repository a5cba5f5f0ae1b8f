"""The API's problem reports, as the exceptions that the library raises for the same faults."""

from math import ceil

from cardfold.engine import Json
from cardfold.engine.errors import IllegalMove, InvalidInput, Problem

OVERTAKEN = ("stale_turn", "not_your_turn", "game_over", "forfeited")  # by a clock or a bot
ILLEGAL = ("illegal_move", "not_started", *OVERTAKEN)
INVALID = ("invalid_request", "malformed_json", "too_large", "result_mismatch")
STANDARD = ("type", "title", "code", "detail")


def refusal_from(report: Json, retry_after: float | None = None) -> Problem:
    code, detail = report["code"], report["detail"]
    extra = {name: value for name, value in report.items() if name not in STANDARD}
    if code in ILLEGAL:
        return IllegalMove(detail, code, **extra)
    if code in INVALID:
        return InvalidInput(detail, code, **extra)
    return Problem(code, detail, ceil(retry_after or 1), **extra)
