"""12 Days of Christmas for learners: many tables at once, each waiting for a human's move."""

import numpy as np

from cardfold.compiled.chance import Array
from cardfold.compiled.hands import (
    ONE_OF_EACH,
    VALUES,
    count,
    distinct,
    lowest,
    pack,
    repeated,
    up_to,
)
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.matches import share_out
from cardfold.compiled.records import blank
from cardfold.engine import Json
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.kernel import observation
from cardfold.games.twelve_days_of_christmas.kernel.combinations import (
    PASS,
    RUN,
    SET,
    SINGLE,
    kind_of,
)
from cardfold.games.twelve_days_of_christmas.kernel.games import (
    Match,
    player_for,
    take_turn,
)
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation
from cardfold.games.twelve_days_of_christmas.kernel.reading import match_from_view
from cardfold.games.twelve_days_of_christmas.kernel.state import State
from cardfold.games.twelve_days_of_christmas.rules import combinations

__all__ = ["move", "observe", "observe_all", "player_for", "settle"]

VERSION = 1
OBSERVATION, MATCH = Observation, Match
PLAYS = list(combinations(DECK))
MOVES: list[Json] = [*({"type": "play", "cards": list(cards)} for cards in PLAYS), {"type": "pass"}]

CARDS = np.array([*map(pack, PLAYS), PASS])  # by action
_SHORTEST = [[(low,), (low, low), (low, low + 1)] for low in range(VALUES)]
FIRST = np.array([[PLAYS.index(c) if c in PLAYS else 0 for c in row] for row in _SHORTEST]).T.copy()
"""By kind and lowest card, the action of the shortest play. Longer ones follow it."""


def observe(view: Json) -> Observation:
    match, seen = match_from_view(view), blank(Observation)
    observation.observe(seen, match.state, match.memory, view["seat"])
    return seen


@compiled
def move(matches: Array, actions: Array) -> int:
    for row, match in enumerate(matches):
        if not (0 <= actions[row] < len(CARDS) and _is_legal(match.state, CARDS[actions[row]])):
            return row
    for row, match in enumerate(matches):
        take_turn(match, CARDS[actions[row]], True)
    return -1


@inner
def _is_legal(state: State, cards: int) -> bool:
    """Without a branch, as the CPU could foresee none."""
    hand, lead = state.hands[state.seat], state.trick.lead
    values = distinct(cards)
    is_held: bool = (cards <= hand & 15 * values) & (values & ~distinct(hand) == 0)
    follows = (kind_of(cards) == kind_of(lead)) & (lowest(cards) <= lowest(lead))
    return is_held & (((lead == 0) != (cards == PASS)) | ((lead != 0) & follows))


@compiled
def settle(matches: Array, done: Array, rewards: Array, points: Array) -> None:
    share_out(matches, done, rewards, points)


@compiled
def observe_all(
    matches: Array, chosen: int, seen: Array, masks: Array, seats: Array, deals: Array
) -> None:
    for row, match in enumerate(matches):
        state = match.state
        seat = state.seat if chosen < 0 else chosen
        observation.observe(seen[row], state, match.memory, seat)
        seats[row], deals[row] = state.seat, match.deal
        if seat == state.seat and not match.is_over:
            _mark_legal(state, masks[row])


@inner
def _mark_legal(state: State, mask: Array) -> None:
    hand, lead = state.hands[state.seat], state.trick.lead
    values, limit, kind = distinct(hand), lowest(lead), kind_of(lead)
    mask[len(CARDS) - 1] = lead != 0
    singles = up_to(values, limit) * ((lead == 0) | (kind == SINGLE))
    sets = up_to(repeated(hand), limit) * ((lead == 0) | (kind == SET))
    runs = up_to(values & values >> 4, limit) * ((lead == 0) | (kind == RUN))
    for value in range(1, VALUES):
        mask[value - 1] = count(singles, value)
    while sets:
        low, sets = lowest(sets), sets & sets - 1
        _mark(mask, FIRST[SET, low], count(hand, low) - 1)
    while runs:
        low, runs = lowest(runs), runs & runs - 1
        _mark(mask, FIRST[RUN, low], lowest(~values >> 4 * low & ONE_OF_EACH) - 1)


@inner
def _mark(mask: Array, first: int, number: int) -> None:
    """So many actions in a row, by a loop of fixed length."""
    start = min(first, len(mask) - 1 - VALUES)
    for action in range(VALUES):
        mask[np.uint64(start + action)] |= (first <= start + action) & (
            start + action < first + number
        )
