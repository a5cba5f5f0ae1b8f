"""An analysis in words. The page tells the same, in service/web/replay/analysis.js."""

from collections.abc import Iterator, Sequence
from math import ceil

from cardfold.engine import Json
from cardfold.engine.names import shown_names
from cardfold.engine.specs import Record
from cardfold.engine.words import literal, spell, spell_by_seat
from cardfold.games import GAMES

MOMENTS = 12  # at which the chances are told
WORST = 3  # moves of each seat
LEAST_LOSS = 0.01


def commentary(record: Record, moves: Sequence[Json]) -> Iterator[str]:
    names = shown_names([player.name for player in record.players])
    seed = literal(record.seed or "")
    yield f"{GAMES[record.game].name}, seed {seed}, deal {record.deal}"
    if not moves:
        yield "This record has no moves to judge."
        return
    yield "\nChances to win, with the cards open"
    for number in reversed(range(len(moves), 0, -ceil(len(moves) / MOMENTS))):
        chances = spell_by_seat(names, (f"{c:.0%}" for c in moves[number - 1]["chances"]))
        yield f"  After move {number}: {chances}"
    yield "\nWorst moves, by what each seat could see"
    for seat, name in enumerate(names):
        yield f"  {name}"
        yield from [f"    {line}" for line in _worst(moves, seat) or ["No move lost even 1 point."]]
    yield "\nTo play on from move N, post the record to /v1/games with its first N - 1 moves."


def _worst(moves: Sequence[Json], seat: int) -> list[str]:
    own = [(number, one) for number, one in enumerate(moves, 1) if one["seat"] == seat]
    worst = sorted(own, key=lambda pair: -pair[1]["loss"])[:WORST]
    return [_mistake(number, one) for number, one in worst if one["loss"] >= LEAST_LOSS]


def _mistake(number: int, judged: Json) -> str:
    best = judged["options"][0]
    made = _option(judged["move"], best["chance"] - judged["loss"])
    return f"Move {number}: {made}. Better: {_option(best['move'], best['chance'])}."


def _option(move: Json, chance: float) -> str:
    words = (spell(part) if isinstance(part, list) else part for part in move.values())
    return f"{spell(words)} ({chance:.0%})"
