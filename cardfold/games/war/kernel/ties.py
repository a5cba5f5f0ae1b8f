"""A round that opens with a tie, by any rules and among any seats."""

from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.lanes import Lanes, gather, lesser, load, lowest_bit, signed, store, where
from cardfold.games.war.kernel.pot import take_pot
from cardfold.games.war.kernel.ranking import compare
from cardfold.games.war.kernel.scheduler import Scheduler, drain, join_if
from cardfold.games.war.kernel.state import (
    FIRST_IN_POT,
    SEATS,
    WIDTH,
    State,
    Variant,
    by_seat,
    copy_cards,
    sizes,
)


@inner
def play_tied_rounds(scheduler: Scheduler, states: Array, variant: Variant) -> None:
    """In each game of `scheduler.tied`, the top cards of the `contenders` are about to tie."""
    for i in range(scheduler.tied.count):
        _open(states[scheduler.tied.slots[i]])
    while scheduler.tied.count:
        for i in range(scheduler.tied.count):
            _go_to_war(states[scheduler.tied.slots[i]], variant)
        for i in range(drain(scheduler.tied)):
            state = states[scheduler.tied.slots[i]]
            highest, tied = compare(_shown(state), signed(state.contenders), variant)
            state.contenders = tied if tied else highest
            join_if(tied != 0, scheduler.tied, state)
            join_if(tied == 0, scheduler.decided, state)
    for i in range(drain(scheduler.decided)):
        state = states[scheduler.decided.slots[i]]
        state.rounds += 1
        if state.contenders:
            _pick_up(state, variant, lowest_bit(state.contenders))


@inner
def _open(state: State) -> None:
    top = by_seat(state.top)
    store(state.round_top, 0, top)
    store(state.top, 0, lesser(top + 1, by_seat(state.end)))


@inner
def _shown(state: State) -> Lanes:
    return gather(state.cards, by_seat(state.top) - 1)


@inner
def _go_to_war(state: State, variant: Variant) -> None:
    if not state.contenders & (sizes(state) != 0):
        state.contenders = 0  # a stalemate
        return
    end = by_seat(state.end)
    in_full = by_seat(state.top) + where(state.contenders, gather(variant.due, _shown(state)), 0)
    store(state.top, 0, lesser(in_full, end))
    if variant.short_loses:
        state.contenders &= ~(in_full > end)
    state.wars += 1


@inner
def _pick_up(state: State, variant: Variant, winner: int) -> None:
    cards, end, size = state.cards, state.end[winner], signed(0)
    first = FIRST_IN_POT[variant.pickup, winner]
    # A loop that mostly runs once costs more than a branch that is seldom taken.
    long_war = by_seat(state.top) - by_seat(state.round_top) > WIDTH
    for turn in range(SEATS):
        seat = (first + turn) % SEATS
        start = signed(state.round_top[seat])
        laid = state.top[seat] - start
        if long_war:
            copy_cards(cards, start, cards, end + size, laid)
        else:
            store(cards, end + size, load(cards, start, WIDTH))
        size += laid
    take_pot(state, variant, winner, size)
