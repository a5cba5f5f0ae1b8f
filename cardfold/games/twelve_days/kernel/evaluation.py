"""The evaluator of 12 Days: what a move is worth, and who is winning."""

from itertools import accumulate

import numpy as np

from cardfold.compiled import network
from cardfold.compiled.chance import Words, below, shuffle, words_of
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.network import Network, Workspace, chances_of, evaluate, scores_of, softmax
from cardfold.compiled.records import PerSeat, blank, copy
from cardfold.engine import Generator, Json, replace
from cardfold.engine.limits import WHOLE_WIN
from cardfold.engine.table import Table
from cardfold.games.twelve_days.kernel.conversion import match_of, match_seen
from cardfold.games.twelve_days.kernel.expert import SHARPNESS, WEIGHTS, policy
from cardfold.games.twelve_days.kernel.features import describe_moves, describe_seats
from cardfold.games.twelve_days.kernel.match import Match, observe
from cardfold.games.twelve_days.kernel.observation import Observation
from cardfold.games.twelve_days.kernel.state import TURNS, State, award_majorities, end_turn, score

ENDINGS = 100  # of the turn, that are averaged
WIN = WHOLE_WIN << 16


class Scratch:
    work: Workspace
    trial: State
    wins: PerSeat


def appraise(view: Json) -> list[float]:
    """The seat's chance to win after each of its legal moves, from its view alone."""
    if not view["legal_moves"]:
        return []
    work = _moves_seen(match_seen(view)[0], view["seat"])
    return chances_of(network.load(WEIGHTS / "appraiser.npz"), work)


def chances(table: Table) -> list[float]:
    """Each seat's, with the hands and the laid cards open, but not the order of the stock."""
    in_order = replace(table.state, stock=tuple(sorted(table.state.stock)))
    [match] = match_of(in_order, table.setup.options.unwon_gift)
    generator = Generator("", 0, "chances", table.turn)
    laid = np.empty((table.setup.seats, ENDINGS), np.uint8)
    for seat, card in enumerate(table.state.laid):
        laid[seat] = _likely_cards(match, seat) if card is None else card
    scratch, critic = blank(Scratch), network.load(WEIGHTS / "critic.npz")
    _end_turns(match["state"], laid, critic, scratch, words_of(generator))
    wins = scratch.wins[: len(laid)].tolist()
    return [share / sum(wins) for share in wins]


def _moves_seen(match: Match, seat: int) -> Workspace:
    seen, work = blank(Observation), blank(Workspace)
    observe(match, seat, seen)
    describe_moves(seen, work)
    return work


def _likely_cards(match: Match, seat: int) -> Array:
    """One for each ending, in the proportions in which `expert` would lay them."""
    work = _moves_seen(match, seat)
    odds = list(accumulate((score * SHARPNESS / 100).exp() for score in scores_of(policy(), work)))
    ends = [round(ENDINGS * so_far / odds[-1]) for so_far in odds]
    return np.repeat(work.moves[: len(ends)], np.diff([0, *ends]))


@compiled
def _end_turns(
    state: State, laid: Array, critic: Network, scratch: Scratch, generator: Words
) -> None:
    """Lay cards from each seat's row, draw from a shuffled stock, and ask the critic who wins."""
    trial, work = scratch.trial, scratch.work
    for seat in range(state.seats):
        generator = shuffle(laid[seat], ENDINGS, generator)
    for ending in range(ENDINGS):
        copy(trial, state)
        generator = shuffle(trial.stock, trial.bottom, generator)
        for word in range(4):
            trial.reshuffle_key[word], generator = below(generator, 1 << 32)
        for seat in range(trial.seats):
            trial.laid[seat] = laid[seat, ending]
        end_turn(trial)
        if trial.turn > TURNS:
            total = _score_winners(trial, work.scores)
        else:
            describe_seats(trial, work)
            evaluate(critic, work)
            total = softmax(work, 100)
        for seat in range(trial.seats):
            scratch.wins[seat] += WIN * work.scores[seat] // total


@inner
def _score_winners(state: State, scores: Array) -> int:
    """Give each winner 1, and return how many there are."""
    award_majorities(state)
    best = winners = 0
    for seat in range(state.seats):
        best = max(best, score(state, seat))
    for seat in range(state.seats):
        scores[seat] = score(state, seat) == best
        winners += scores[seat]
    return winners
