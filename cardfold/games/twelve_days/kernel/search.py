"""`search` for 12 Days: try each card in many guessed worlds, and play each to the end."""

import numpy as np

from cardfold.compiled.chance import Words, below
from cardfold.compiled.guessing import guess
from cardfold.compiled.halving import Halving, drop_worse_half, start
from cardfold.compiled.hands import distinct, how_many, nth_value, pack
from cardfold.compiled.jit import inner, pasted
from cardfold.compiled.records import PerSeat, copy
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.kernel.state import TURNS, State, award_majorities, end_turn, score
from cardfold.games.twelve_days.kernel.styles import Styles, cheapest
from cardfold.games.twelve_days.styles import GREEDY, OWN, STYLES

WHOLE_DECK = pack(DECK)
PLAYOUTS = 3600
MAX_MARGIN = 40
WIN_BONUS = 6

COLLECTORS = range(OWN + 1, len(STYLES))
RIVALS = np.array([GREEDY] * len(COLLECTORS) + list(COLLECTORS))  # the styles to draw from


class Scratch:
    """The search's working memory."""

    halving: Halving
    world: State
    styles: PerSeat
    trial: State


@pasted
def search(state: State, seat: int, scratch: Scratch, styles: Styles, generator: Words) -> int:
    halving, hand = scratch.halving, state.hands[seat]
    stages = start(halving, how_many(distinct(hand)))
    for candidate in range(halving.candidates):
        halving.moves[candidate] = nth_value(hand, candidate)
    for _ in range(stages):
        for _ in range(PLAYOUTS // (stages * halving.candidates)):
            generator = imagine(state, seat, scratch, generator)
            for candidate in range(halving.candidates):
                card = halving.moves[candidate]
                halving.points[candidate] += points_after(scratch, styles, seat, card)
        drop_worse_half(halving)
    return int(halving.moves[0])


@inner
def imagine(state: State, seat: int, scratch: Scratch, generator: Words) -> Words:
    """Guess all that the seat cannot see: the cards, the reshuffles to come, how rivals play."""
    world, unseen = scratch.world, WHOLE_DECK - state.discards - state.hands[seat]
    copy(world, state)
    world.reshuffles = 0
    for word in range(4):
        world.reshuffle_key[word], generator = below(generator, 1 << 32)
    for other in range(state.seats):
        rival, generator = below(generator, len(RIVALS))
        scratch.styles[other] = OWN if other == seat else RIVALS[rival]
    return guess(world, seat, unseen, state.reshuffled if state.reshuffles else unseen, generator)


@inner
def points_after(scratch: Scratch, styles: Styles, own_seat: int, card: int) -> int:
    """Lay the card in the guessed world, and play to the end."""
    state = scratch.trial
    copy(state, scratch.world)
    for turn in range(state.turn, TURNS + 1):
        for seat in range(state.seats):
            style, hand = scratch.styles[seat], state.hands[seat]
            state.laid[seat] = cheapest(styles, style, hand, turn, state.on_offer)
        if turn == scratch.world.turn:
            state.laid[own_seat] = card
        end_turn(state)
    award_majorities(state)
    return _points(state, own_seat)


@inner
def _points(state: State, own_seat: int) -> int:
    """The lead over the best rival tells moves apart in far fewer playouts than wins alone do."""
    best_rival = 0
    for seat in range(state.seats):
        if seat != own_seat:
            best_rival = max(best_rival, score(state, seat))
    margin = max(-MAX_MARGIN, min(MAX_MARGIN, score(state, own_seat) - best_rival))
    return margin + WIN_BONUS * ((margin > 0) - (margin < 0))
