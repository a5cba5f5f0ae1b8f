"""12 Days for learners: many tables at once, each waiting for a human's move."""

import numpy as np

from cardfold.compiled.chance import Array
from cardfold.compiled.hands import VALUES, count
from cardfold.compiled.jit import compiled
from cardfold.compiled.matches import share_out
from cardfold.compiled.records import blank
from cardfold.engine import Json
from cardfold.games.twelve_days.kernel import observation
from cardfold.games.twelve_days.kernel.games import Match, close_turn, player_for
from cardfold.games.twelve_days.kernel.observation import NOT_LAID, Observation
from cardfold.games.twelve_days.kernel.reading import match_from_view

__all__ = ["move", "observe", "observe_all", "player_for", "settle"]

VERSION = 1
OBSERVATION, MATCH = Observation, Match
MOVES = [{"type": kind, "card": card} for kind in ("give", "bid") for card in range(VALUES)]


def observe(view: Json) -> Observation:
    match, seen, laid = match_from_view(view), blank(Observation), view["state"]["laid"]
    laid = NOT_LAID if laid is None else laid
    observation.observe(seen, match.state, match.memory, view["seat"], laid)
    return seen


@compiled
def move(matches: Array, actions: Array) -> int:
    for row, match in enumerate(matches):
        card = actions[row] - VALUES * (1 - match.state.turn % 2)
        if not (0 <= card < VALUES and count(match.state.hands[match.seat], card)):
            return row
    for row, match in enumerate(matches):
        match.state.laid[match.seat] = actions[row] % VALUES
        match.seat += 1
        if match.seat == match.state.seats:
            close_turn(match, True)
    return -1


@compiled
def settle(matches: Array, done: Array, rewards: Array, points: Array) -> None:
    share_out(matches, done, rewards, points)


@compiled
def observe_all(
    matches: Array, chosen: int, seen: Array, masks: Array, seats: Array, deals: Array
) -> None:
    for row, match in enumerate(matches):
        state, seat = match.state, match.seat if chosen < 0 else chosen
        laid = state.laid[seat] if seat < match.seat else NOT_LAID
        observation.observe(seen[row], state, match.memory, seat, laid)
        seats[row], deals[row] = match.seat, match.deal
        if seat == match.seat and not match.is_over:
            first = np.uint64(VALUES * (1 - state.turn % 2))
            for card in range(VALUES):
                masks[row, first + np.uint64(card)] = count(state.hands[seat], card) > 0
