"""12 Days of Christmas between the moves that Python makes."""

from typing import Annotated

import numpy as np

from cardfold.compiled.chance import Array, below, stir
from cardfold.compiled.dealing import Dealer, deal, dealer_for
from cardfold.compiled.halving import MAX_MOVES
from cardfold.compiled.hands import pack
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.records import blank
from cardfold.compiled.skipping import (
    ASKED,
    DEAL,
    GREEDY,
    GROUP_END,
    Group,
    Skipping,
    Tape,
    write,
    write_hand,
    write_pile,
)
from cardfold.engine import Setup, replace
from cardfold.engine.table import Table
from cardfold.games.twelve_days_of_christmas import state as plain
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.kernel.combinations import PASS, list_moves
from cardfold.games.twelve_days_of_christmas.kernel.greedy import greedy
from cardfold.games.twelve_days_of_christmas.kernel.state import State, begin_round, make_move
from cardfold.games.twelve_days_of_christmas.schema import Pass, Play, Turn


class Sitting:
    dealer: Dealer
    state: State
    turn: int
    draws: int  # how often the seats have drawn
    moves: Annotated[Array, np.int64, MAX_MOVES]
    tape: Tape


class Tricks(Skipping):
    def __init__(self, setup: Setup) -> None:
        sitting = blank(Sitting)
        sitting.dealer = dealer_for(setup, DECK, setup.options.hand_size)
        sitting.state.seats, sitting.state.draws = setup.seats, setup.options.draw_after_trick
        super().__init__(_play_on, sitting)

    def number_of(self, move: Play | Pass) -> int:
        return pack(move.cards) if isinstance(move, Play) else PASS

    def read(self, groups: list[Group]) -> Table:
        seats, before = self.table.setup.seats, self.table.state
        moves, hands = groups[: -2 - seats], tuple(groups[-2 - seats : -2])
        stock, (seat, draws) = groups[-2:]
        trick, past = before.trick, before.past_tricks
        for move in moves:
            trick += (Turn(move[0], move[1:]),)
            if len(trick) == seats and (move is not moves[-1] or all(hands)):
                trick, past = (), (*past, trick)
        state = plain.State(hands, stock, (seat - len(trick)) % seats, trick, past)
        turn = self.table.turn + len(moves)
        seq, to_move = 1 + turn + len(past) + draws, [seat] if all(hands) else []
        return replace(self.table, state=state, seq=seq, turn=turn, to_move=to_move)


@compiled
def _play_on(sittings: Array, bots: Array, number: int, cards: int) -> int:
    sitting: Sitting = sittings[0]
    dealer, state, tape = sitting.dealer, sitting.state, sitting.tape
    tape.length = 0
    if cards == DEAL:
        state.top, state.bottom = deal(dealer, number, state.hands, state.stock), dealer.pile_size
        sitting.turn, sitting.draws = 1, 0
        begin_round(state, 0)
    is_over = cards != DEAL and _make(sitting, cards)
    while not is_over and bots[state.seat] != ASKED:
        is_over = _make(sitting, _choose(sitting, bots[state.seat], number))
    for seat in range(state.seats):
        write_hand(tape, state.hands[seat])
    write_pile(tape, state.stock[state.top : state.bottom])
    for fact in (state.seat, sitting.draws, GROUP_END):
        write(tape, fact)
    return tape.length


@inner
def _choose(sitting: Sitting, bot: int, number: int) -> int:
    state, moves = sitting.state, sitting.moves
    if bot == GREEDY:
        return greedy(state.hands[state.seat], state.trick, moves)
    chance = stir(stir(sitting.dealer.bot_keys[state.seat], number), sitting.turn)
    listed = list_moves(state.hands[state.seat], state.trick.lead, moves, True)
    return int(moves[below(chance, listed)[0]])


@inner
def _make(sitting: Sitting, cards: int) -> bool:
    """A move is written as its seat and its cards."""
    state, top = sitting.state, sitting.state.top
    write(sitting.tape, state.seat)
    write_hand(sitting.tape, cards)
    has_won = make_move(state, cards)
    sitting.turn += 1
    sitting.draws += state.top > top
    return has_won
