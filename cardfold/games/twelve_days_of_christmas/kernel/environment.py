"""12 Days of Christmas for learners: many tables at once, each waiting for a human's move."""

import numpy as np

from cardfold.compiled.chance import Array
from cardfold.compiled.hands import ONE_OF_EACH, VALUES, count, distinct, lowest, pack, up_to
from cardfold.compiled.jit import compiled, inner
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

__all__ = ["move", "observe", "observe_all", "player_for"]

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
    hand, lead = state.hands[state.seat], state.trick.lead
    if cards == PASS:
        return lead != 0
    follows = not lead or (kind_of(cards) == kind_of(lead) and lowest(cards) <= lowest(lead))
    return (
        follows and cards <= hand & 15 * distinct(cards) and not distinct(cards) & ~distinct(hand)
    )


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
    values = up_to(distinct(hand), lowest(lead))
    mask[len(CARDS) - 1] = lead != 0
    while values:
        low = lowest(values)
        values &= values - 1
        if not lead or kind_of(lead) == SINGLE:
            mask[FIRST[SINGLE, low]] = True
        if not lead or kind_of(lead) == SET:
            for more in range(count(hand, low) - 1):
                mask[FIRST[SET, low] + more] = True
        if not lead or kind_of(lead) == RUN:
            for more in range(lowest(~distinct(hand) >> 4 * low & ONE_OF_EACH) - 1):
                mask[FIRST[RUN, low] + more] = True
