"""`greedy`: shed many cards and high ones, and keep the rest together. The kernel has it too."""

from collections import Counter
from math import inf

from cardfold.engine import Json
from cardfold.games.twelve_days_of_christmas.schema import Pass, Play


def greedy(view: Json) -> Play | Pass:
    state = view["state"]
    hand, is_last = Counter(state["hand"]), len(state["trick"]) + 1 == len(view["players"])
    to_beat = min((turn["cards"][0] for turn in state["trick"] if turn["cards"]), default=inf)

    def merit(cards: list[int]) -> float:
        if len(cards) > 1 and cards[0] == cards[1] and len(cards) < hand[cards[0]]:
            return -inf  # it never splits a set
        if not (rest := hand - Counter(cards)):
            return inf
        low = cards[0] if cards else 0
        for_the_lead = (34 + 4 * low * (not is_last)) * (bool(cards) and low < to_beat)
        return 16 * len(cards) + 8 * low + for_the_lead + _merit_of_hand(rest)

    best = max((move.get("cards", []) for move in view["legal_moves"]), key=merit)
    return Play(tuple(best)) if best else Pass()


def _merit_of_hand(hand: Counter[int]) -> int:
    """Each value takes a play, unless odd cards go together in a run."""
    odd = {value for value, count in hand.items() if count == 1}
    links = sum(value + 1 in odd for value in odd)
    strays = sum(value - 1 not in hand and value + 1 not in hand for value in odd)
    return -30 * len(hand) + 32 * links - 28 * strays
