"""Whole games of 12 Days of Christmas between bots."""

from cardfold.compiled.chance import Array, below, stir
from cardfold.compiled.dealing import Dealer, deal
from cardfold.compiled.guessing import look
from cardfold.compiled.hands import pack, size
from cardfold.compiled.jit import compiled, inner
from cardfold.compiled.records import copy
from cardfold.games.twelve_days_of_christmas import GAME
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.kernel.combinations import list_moves
from cardfold.games.twelve_days_of_christmas.kernel.greedy import greedy
from cardfold.games.twelve_days_of_christmas.kernel.search import InfoSet, Scratch, search
from cardfold.games.twelve_days_of_christmas.kernel.state import (
    State,
    Trick,
    begin_round,
    make_move,
)

RANDOM, GREEDY, SEARCH = map(GAME.bots.index, ("random", "greedy", "search"))
WHOLE_DECK = pack(DECK)


class Simulator:
    dealer: Dealer
    state: State
    info: InfoSet
    scratch: Scratch


@compiled
def play_games(sim: Simulator, bots: Array, turns: Array, cards_left: Array) -> None:
    dealer, state = sim.dealer, sim.state
    for row in range(len(bots)):
        number = dealer.first_deal + row
        state.top, state.bottom = deal(dealer, number, state.hands, state.stock), dealer.pile_size
        begin_round(state, 0)
        in_play, turn, won = WHOLE_DECK, 0, False
        while not won:
            turn += 1
            cards = _move(sim, bots[row, state.seat], number, turn, in_play)
            in_play -= cards
            won = make_move(state, cards)
        turns[row] = turn
        for seat in range(state.seats):
            cards_left[row, seat] = size(state.hands[seat])


@inner
def _move(sim: Simulator, bot: int, number: int, turn: int, in_play: int) -> int:
    state, moves = sim.state, sim.scratch.moves
    hand, key = state.hands[state.seat], sim.dealer.bot_keys[state.seat]
    if bot == GREEDY:
        return greedy(hand, state.trick, moves)
    if bot == RANDOM:
        listed = list_moves(hand, state.trick.lead, moves, True)
        return int(moves[below(stir(stir(key, number), turn), listed)[0]])
    _look(sim.info, state, in_play)
    return search(sim.info, sim.scratch, stir(stir(key, number), turn))


@inner
def _look(info: InfoSet, state: State, in_play: int) -> None:
    """What the view of the seat to move would tell it."""
    look(info.known, state.seat, state.hands[: state.seats], state.bottom - state.top, in_play)
    info.draws = state.draws
    copy(info.trick, state.trick)


@compiled
def greedy_move(hand: int, trick: Trick, scratch: Scratch) -> int:
    return greedy(hand, trick, scratch.moves)
