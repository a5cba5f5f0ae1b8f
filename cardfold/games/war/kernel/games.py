"""Whole games, from the deal to the result, many at a time."""

from typing import NamedTuple

from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.lanes import count_bits, signed
from cardfold.games.war.kernel import duel, melee
from cardfold.games.war.kernel.deal import Deck, deal
from cardfold.games.war.kernel.review import ENDLESS, UNDECIDED, judge, prepare
from cardfold.games.war.kernel.scheduler import Queue, Scheduler, drain, join, join_if
from cardfold.games.war.kernel.state import State, Variant
from cardfold.games.war.kernel.ties import play_tied_rounds


class Results(NamedTuple):
    outcome: Array
    winners: Array
    rounds: Array
    wars: Array
    cycle_length: Array
    wars_won: Array
    cards_left: Array


@compiled
def play_games(
    states: Array, schedulers: Array, variant: Variant, deck: Deck, results: Results
) -> None:
    """Fill in `results`. A slot whose game is over gets the next."""
    scheduler, games, dealt = schedulers[0], len(results.outcome), signed(0)
    while (
        dealt < games or scheduler.reviews.count or scheduler.melees.count or scheduler.duels.count
    ):
        for i in range(min(drain(scheduler.free), games - dealt)):
            state = states[scheduler.free.slots[i]]
            deal(scheduler.dealer, deck, state, dealt)
            join(scheduler.reviews, state)
            dealt += 1
        _review(scheduler, states, variant, results)
        _play_melees(scheduler, states, variant)
        _play_duels(scheduler, states, variant)
        play_tied_rounds(scheduler, states, variant)


@inner
def _review(scheduler: Scheduler, states: Array, variant: Variant, results: Results) -> None:
    for i in range(drain(scheduler.reviews)):
        state = states[scheduler.reviews.slots[i]]
        outcome, winners = judge(state, variant)
        if outcome == UNDECIDED:
            prepare(state, variant)
            join(scheduler.duels if count_bits(state.playing) == 2 else scheduler.melees, state)
        else:
            _record(state, outcome, winners, results)
            join(scheduler.free, state)


@inner
def _play_melees(scheduler: Scheduler, states: Array, variant: Variant) -> None:
    for i in range(drain(scheduler.melees)):
        state = states[scheduler.melees.slots[i]]
        limit = melee.rounds_until_review(state, variant)
        if limit:
            join_if(melee.play_run(state, variant, limit), scheduler.tied, state)
        _go_on(scheduler, scheduler.melees, state, limit)


@inner
def _play_duels(scheduler: Scheduler, states: Array, variant: Variant) -> None:
    for i in range(drain(scheduler.duels)):
        state = states[scheduler.duels.slots[i]]
        limit = duel.rounds_until_review(state, variant)
        if limit:
            join_if(duel.play_run(state, variant, limit), scheduler.tied_duels, state)
        _go_on(scheduler, scheduler.duels, state, limit)
    for i in range(drain(scheduler.tied_duels)):
        state = states[scheduler.tied_duels.slots[i]]
        if not duel.play_one_war(state, variant):
            state.contenders = state.playing
            join(scheduler.tied, state)


@inner
def _go_on(scheduler: Scheduler, queue: Queue, state: State, limit: int) -> None:
    """Put a game back in its queue for another run, unless its review is due."""
    due = (limit == 0) | (state.rounds == state.next_review)
    join_if(due, scheduler.reviews, state)
    join_if(not due, queue, state)


@inner
def _record(state: State, outcome: int, winners: int, results: Results) -> None:
    game = state.game
    results.outcome[game], results.winners[game] = outcome, winners
    results.rounds[game], results.wars[game] = state.rounds, state.wars
    results.cycle_length[game] = (state.rounds - state.saved_round) * (outcome == ENDLESS)
    for seat in range(results.wars_won.shape[1]):
        results.wars_won[game, seat] = state.wars_won[seat]
        results.cards_left[game, seat] = state.end[seat] - state.top[seat]
