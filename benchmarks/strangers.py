"""Simple, sensible bots that are not ours, to see that `search` does not only beat `greedy`.

`collector` and `shedder` were opponents when the bots were tuned. `counter` and `planner` were not.
"""

from collections import Counter
from functools import cache
from random import Random

from cardfold.engine import Json
from cardfold.games.cards import Cards, without


def collector(view: Json, rng: Random) -> Json:
    """12 Days: bid lower as the gifts grow, and else shed the value it has least of a share in."""
    state = view["state"]
    held = Counter(state["hand"])
    values, prize = sorted(held), sum(state["on_offer"])
    if state["phase"] == "bid" and prize >= 4:
        place = 0 if prize >= 10 else rng.randrange(2) + (prize < 7)
        card = values[min(place, len(values) - 1)]
    else:
        card = min(values, key=lambda value: held[value] / value if value > 3 else 9 - value)
    return {"type": state["phase"], "card": card}


def counter(view: Json, rng: Random) -> Json:
    """12 Days: keep what leads the cards still out, and bid the dearest card that should win."""
    state = view["state"]
    held, gone = Counter(state["hand"]), Counter(state["discards"])
    out = {value: (value or 2) - held[value] - gone[value] for value in range(13)}
    prize = sum(state["on_offer"])
    lows = [value for value in sorted(held) if value <= 5]
    if state["phase"] == "bid" and lows and prize >= 6 and len(lows) + 2 > 12 - state["day"]:
        safe = [value for value in lows if sum(out[lower] for lower in range(value + 1)) <= 3]
        card = max(safe, default=lows[0])
    else:
        spare = [value for value in held if value not in lows] or lows[-1:]
        card = min(spare, key=lambda value: (held[value] - out[value] / 4, rng.random()))
    return {"type": state["phase"], "card": card}


def shedder(view: Json, rng: Random) -> Json:
    """12 Days of Christmas: play as many cards as possible, and of those the highest."""
    moves: list[Json] = view["legal_moves"]
    return max(moves, key=lambda move: (len(move.get("cards", [])), move.get("cards", [])))


def planner(view: Json, rng: Random) -> Json:
    """12 Days of Christmas: leave the hand that takes the fewest plays, and keep low cards."""
    hand = tuple(view["state"]["hand"])

    def plan(move: Json) -> tuple[int, int]:
        rest = without(hand, move.get("cards", []))
        return _fewest_plays(rest), sum(rest)

    moves: list[Json] = view["legal_moves"]
    return min(moves, key=plan)


@cache
def _fewest_plays(hand: Cards) -> int:
    """The lowest card goes with its equals, or begins a run."""
    if not hand:
        return 0
    plays, run = [[hand[0]] * hand.count(hand[0])], [hand[0]]
    while run[-1] + 1 in hand:
        run = [*run, run[-1] + 1]
        plays.append(run)
    return 1 + min(_fewest_plays(without(hand, cards)) for cards in plays)


STRANGERS = {"twelve_days": (collector, counter), "twelve_days_of_christmas": (shedder, planner)}
